import { dirname } from "pathe";
import type { FileData, WriteOptions } from "./host.ts";
import { host } from "./mod.ts";

let drafts = 0;

/**
 * Replaces a file in one step, so that neither a reader nor a crash finds half of it. `data` may be
 * a function that fills the empty draft.
 */
export function replaceFile(
  path: string,
  data: FileData | ((draft: string) => void),
  options: Omit<WriteOptions, "exclusive"> = {},
): void {
  const draft = `${path}.${host.pid}-${drafts++}.stepwell-tmp`;
  try {
    host.writeFile(draft, typeof data === "function" ? "" : data, options);
    if (typeof data === "function") data(draft);
    host.rename(draft, path);
  } catch (error) {
    host.remove(draft);
    throw error;
  }
  if (options.flush) host.flushFolder(dirname(path));
}
