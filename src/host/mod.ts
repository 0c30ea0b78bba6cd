import { isAbsolute, join, normalize } from "pathe";
import { createDenoHost } from "./deno.ts";
import type { Host } from "./host.ts";
import { collectingPromptly } from "./memory.ts";
import { createNodeHost } from "./node.ts";

export { delay, errorCode, unlessMissing } from "./host.ts";
export type { FileInfo, Host, LinkInfo } from "./host.ts";

/** The runtime that this process runs on. */
export const host: Host = collectingPromptly(
  "Deno" in globalThis ? createDenoHost() : createNodeHost(),
);

/** `path` made absolute against `base`, with forward slashes and none at the end. */
export function absolutePath(path: string, base: string = host.cwd()): string {
  return tidyPath(isAbsolute(path) ? path : join(base, path));
}

/** `path` with `.` and `..` resolved, and no slash at its end unless it is a root. */
export function tidyPath(path: string): string {
  return normalize(path).replace(/(?<!^|^[A-Z]:)\/$/, "");
}

/** `path` as the platform spells it, for people and for other programs. */
export function nativePath(path: string): string {
  return host.isWindows ? path.replaceAll("/", "\\") : path;
}

/** The SHA-256 of `data`, in lower-case hex. */
export async function sha256(data: string | Uint8Array<ArrayBuffer>): Promise<string> {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
