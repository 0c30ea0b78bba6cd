/** The files that record work rather than being it: the plan, and the state of a flow. */
import { host } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { ARCHIVE_FOLDER, isPlanFile } from "../../plan/format/paths.ts";
import { readStoredText } from "../layout.ts";

const FLOW_FOLDER = ".stateful-spec";

/** `path` is relative to the root. */
export function isRecordOfWork(path: string): boolean {
  return isPlanFile(path) || path.startsWith(`${FLOW_FOLDER}/`);
}

/** Every text that may cite a run. */
export function planTexts(root: string): string[] {
  const paths = ["", ARCHIVE_FOLDER, FLOW_FOLDER].flatMap((folder) =>
    host.readFolder(join(root, folder))
      .filter(({ kind }) => kind !== "folder")
      .map(({ name }) => join(folder, name))
  );
  return paths.filter(isRecordOfWork).map((path) => readStoredText(join(root, path)) ?? "");
}
