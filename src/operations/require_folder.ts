import { StepwellError } from "../base/error.ts";
import { host, nativePath } from "../host/mod.ts";

export function requireFolder(codeRoot: string): void {
  if (host.stat(codeRoot)?.kind === "folder") return;
  throw new StepwellError("NOT_A_FOLDER", `${nativePath(codeRoot)} is no folder`, {
    hint: "Give --root the folder of your project.",
  });
}
