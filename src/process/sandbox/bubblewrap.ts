/** Confines a program on Linux. It gets a root that holds only what is mounted here. */
import { homedir } from "node:os";
import { dirname, join } from "pathe";
import { host } from "../../host/mod.ts";
import { isWithin, type Sandbox } from "./sandbox.ts";
import { attempt, searchPath, SYSTEM_FOLDERS } from "./tools.ts";

/** Within the system's folders. Root, as in a container, could read these. */
const SYSTEM_SECRETS = [
  ...["/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private"],
  ...["/etc/environment", "/etc/kubernetes", "/etc/letsencrypt", "/usr/src"],
];

/** The flag, what it takes before the path in the sandbox, and that path. */
type Mount = [flag: string, ...source: string[], path: string];

interface View extends Pick<Sandbox, "top" | "write" | "read" | "standIns"> {
  tools: readonly string[];
  /** The real file behind each path that `Sandbox.files` names. */
  copies: Readonly<Record<string, string>>;
}

/** It is not looked for on a command's own PATH, which may lead into the agent's files. */
export function findBubblewrap(): string | undefined {
  return searchPath().map((folder) => join(folder, "bwrap"))
    .find((path) => attempt(() => host.stat(path)));
}

/** What goes before a command. */
export function bubblewrap(view: View): string[] {
  const mounts = mountsOf(view).sort((one, other) => depthOf(one) - depthOf(other));
  return [
    // Bubblewrap would end the sandbox at the request to end, and leave no time to clean up.
    ...[
      "/bin/sh",
      "-c",
      'trap "" TERM; exec "$@"',
      "sandbox",
      findBubblewrap() ?? "/usr/bin/bwrap",
    ],
    ...["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"],
    ...["--proc", "/proc", "--dev", "/dev"],
    ...mounts.flat(),
    "--",
  ];
}

/** Of two mounts on one path, the later one counts. */
function mountsOf({ top, write, read, standIns, tools, copies }: View): Mount[] {
  const system = existing(SYSTEM_FOLDERS);
  const hidden = existing([...SYSTEM_SECRETS, homedir()])
    .filter((path) => system.some((folder) => isWithin(path, folder)));
  const isSeen = (path: string) =>
    system.some((folder) => isWithin(path, folder)) && !hidden.some((gap) => isWithin(path, gap));
  const shown = existing(tools).flatMap((path) => [path, host.realPath(path)]);
  const outermost = [...new Set(shown)].filter((path) =>
    !isSeen(path) && !isWithin(path, top) &&
    !shown.some((other) => other !== path && isWithin(path, other))
  );
  const guarded = existing(read).map((path) => isSeen(path) ? host.realPath(path) : path);
  // A folder could be renamed with a read-only path in it, unless it is a mount itself.
  const pinned = guarded.flatMap((path) => foldersBetween(top, path));
  return [
    ["--dir", homedir()],
    ...[...system, ...outermost].map((path): Mount => ["--ro-bind", path, path]),
    ...hidden.map((path): Mount =>
      host.stat(path)!.kind === "folder" ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path]
    ),
    ...existing([top, ...write, ...pinned]).map((path): Mount => ["--bind", path, path]),
    ...guarded.map((path): Mount => ["--ro-bind", path, path]),
    ...standIns.map(({ folder, path }): Mount => ["--bind", folder, path]),
    ...Object.entries(copies).map(([path, copy]): Mount => ["--bind", copy, path]),
  ];
}

function foldersBetween(top: string, path: string): string[] {
  const parent = dirname(path);
  return parent !== top && isWithin(parent, top) ? [parent, ...foldersBetween(top, parent)] : [];
}

function existing(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => attempt(() => host.stat(path)));
}

function depthOf(mount: Mount): number {
  return mount.at(-1)!.split("/").length;
}
