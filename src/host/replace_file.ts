import type { WriteOptions } from "./host.ts";
import { host } from "./mod.ts";
import { dirname } from "./path.ts";

let drafts = 0;

/**
 * Replaces a file in one step, so that neither a reader nor a crash finds half of it. `data` may be
 * a function that writes the draft itself.
 */
export function replaceFile(
  path: string,
  data: string | Uint8Array | ((draft: string) => void),
  options: Omit<WriteOptions, "exclusive"> = {},
): void {
  const draft = `${path}.${host.pid}-${drafts++}.stepwell-tmp`;
  try {
    if (typeof data === "function") data(draft);
    else host.writeFile(draft, data, options);
    host.rename(draft, path);
  } catch (error) {
    host.remove(draft);
    throw error;
  }
  if (options.flush) host.flushFolder(dirname(path));
}
