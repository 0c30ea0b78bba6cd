/** The kinds of entry that a commit can hold. */
import { join } from "pathe";
import { readText } from "../host/text_file.ts";
import { findRepository } from "./repository.ts";
import { gitAnswer } from "./run.ts";

export const MODES = { file: "100644", program: "100755", link: "120000", submodule: "160000" };

/** The index's modes by path, if git is told to take those rather than the file system's. */
export async function recordedModes(top: string): Promise<Map<string, string> | undefined> {
  const config = readText(join(findRepository(top)!.commonFolder, "config")) ?? "";
  if (!/^\s*filemode\s*=\s*(?:false|no|off|0)\b/im.test(config)) return undefined;
  const entries = (await gitAnswer(top, "ls-files", "-z", "--stage"))?.split("\0") ?? [];
  return new Map(entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.slice(0, 6)]));
}
