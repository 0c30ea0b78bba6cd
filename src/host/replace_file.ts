import type { WriteOptions } from "./host.ts";
import { host } from "./mod.ts";
import { dirname } from "./path.ts";

let drafts = 0;

/** Replaces a file in one step, so that neither a reader nor a crash finds half of it. */
export function replaceFile(
  path: string,
  data: string | Uint8Array,
  options: Omit<WriteOptions, "exclusive"> = {},
): void {
  const draft = `${path}.${host.pid}-${drafts++}.stepwell-tmp`;
  try {
    host.writeFile(draft, data, options);
    host.rename(draft, path);
  } catch (error) {
    host.remove(draft);
    throw error;
  }
  if (options.flush) host.flushFolder(dirname(path));
}
