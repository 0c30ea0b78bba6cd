import { absolutePath, host } from "../host/mod.ts";
import type { Context } from "./operation.ts";

/**
 * A path from the input, made absolute. A server's working folder means nothing to its client, so
 * there it starts at the root. An agent has no shell to expand `~`, and nor has cmd.exe.
 */
export function givenPath(path: string, { cwd, codeRoot, sharesWorkingFolder }: Context): string {
  const home = host.env(host.isWindows ? "USERPROFILE" : "HOME");
  const expanded = home ? path.replace(/^~(?=[/\\]|$)/, () => home) : path;
  return absolutePath(expanded, sharesWorkingFolder ? cwd : codeRoot);
}
