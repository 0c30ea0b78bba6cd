import { absolutePath } from "../host/mod.ts";
import { typedPath } from "../host/typed_path.ts";
import type { Context } from "./operation.ts";

/**
 * A path from the input, made absolute. A server's working folder means nothing to its client, so
 * there it starts at the root.
 */
export function givenPath(path: string, { cwd, codeRoot, sharesWorkingFolder }: Context): string {
  return absolutePath(typedPath(path), sharesWorkingFolder ? cwd : codeRoot);
}
