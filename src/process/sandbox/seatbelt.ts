/**
 * Confines a program on macOS. Seatbelt can only allow and deny, so there a program has no stand-in
 * for a folder, and no loopback of its own.
 */
import { realPath } from "../../host/links.ts";
import type { Sandbox } from "./sandbox.ts";
import { SYSTEM_FOLDERS } from "./tools.ts";

const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

const MACOS_FOLDERS = [
  ...["/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot", "/Library", "/dev"],
  ...["/Applications", "/private/var/db", "/private/var/select"],
];
/** For users' names, logging and certificates. Others could start a program outside. */
const SERVICES = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.system.notification_center",
  "com.apple.system.logger",
  "com.apple.logd",
  "com.apple.bsd.dirhelper",
  "com.apple.trustd.agent",
  "com.apple.FSEvents",
];
const KEYCHAIN = ["com.apple.SecurityServer", "com.apple.securityd.xpc"];

type View = Pick<Sandbox, "top" | "write" | "read" | "usesKeychain"> & { tools: readonly string[] };

/** What goes before a command. Of two rules that fit, the later one counts. */
export function seatbelt({ top, write, read, tools, usesKeychain }: View): string[] {
  const below = (...paths: string[]) =>
    paths.map((path) => `(subpath ${JSON.stringify(realPath(path))})`).join(" ");
  const services = [...SERVICES, ...usesKeychain ? KEYCHAIN : []];
  const rules = [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork sysctl-read file-read-metadata pseudo-tty ipc-posix*)",
    "(allow signal process-info* (target same-sandbox))",
    `(allow mach-lookup ${services.map((name) => `(global-name "${name}")`).join(" ")})`,
    `(allow file-read* (literal "/") ${below(...SYSTEM_FOLDERS, ...MACOS_FOLDERS, ...tools)})`,
    `(allow file-read* file-write* ${below(top, ...write)})`,
    '(allow file-write-data file-ioctl (regex #"^/dev/(null|zero|tty.*|ptmx|fd/.*|std.*)$"))',
    `(allow file-read* ${below(`${top}/.git`, ...read)})`,
    `(deny file-write* ${below(`${top}/.git`, ...read)})`,
    '(allow network-bind network-inbound (local ip "localhost:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
  ];
  return [SANDBOX_EXEC, "-p", rules.join("\n")];
}
