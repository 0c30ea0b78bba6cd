import { quote, usageError } from "../base/error.ts";
import { host } from "./mod.ts";

/**
 * The path that a caller meant. MCP clients name folders by `file:` URIs, and an agent has no shell
 * to expand `~`, nor has cmd.exe. Any other path comes back as it was typed.
 */
export function typedPath(text: string): string {
  if (/^file:\//i.test(text)) return pathOfUri(text, host.isWindows);
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(text)) throw notLocal(text);
  const home = host.env(host.isWindows ? "USERPROFILE" : "HOME");
  return home ? text.replace(/^~(?=[/\\]|$)/, () => home) : text;
}

/** Does what `fileURLToPath` does, without the time that `node:url` takes to load. */
export function pathOfUri(uri: string, isWindows: boolean): string {
  // A model that writes the URI itself leaves `#`, `?` and `%` in a folder's name as they are.
  const escaped = uri.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent);
  try {
    const { hostname, pathname } = new URL(escaped);
    const path = decodeURIComponent(pathname);
    if (!hostname) return isWindows ? path.replace(/^\/(?=[a-z]:)/i, "") : path;
    if (isWindows) return `//${hostname}${path}`;
  } catch { /* Refused below. */ }
  throw notLocal(uri);
}

function notLocal(uri: string): Error {
  return usageError(
    `${quote(uri)} names nothing on this machine`,
    "Give a path, or a URI that starts with file:///.",
  );
}
