/** Starts an agent that outlives this process. */
import { once } from "node:events";
import type { spawn as nodeSpawn } from "node:child_process";
import crossSpawn from "cross-spawn";
import { absolutePath, host, nativePath } from "../host/mod.ts";

/** It differs from Node's only on Windows, where it escapes the arguments of a batch file. */
const spawn: typeof nodeSpawn = crossSpawn;

/** The file that a name stands for: a path from `cwd`, or else a program on the PATH. */
export function findProgram(name: string, cwd: string): string | undefined {
  const isPath = /[\\/]/.test(name);
  const folders = isPath ? [cwd] : host.env("PATH")?.split(host.isWindows ? ";" : ":") ?? [];
  const endings = host.isWindows ? [".cmd", ".exe", ".bat", ""] : [""];
  return folders.filter(Boolean)
    .flatMap((folder) => endings.map((end) => absolutePath(name + end, absolutePath(folder, cwd))))
    .find((path) => isProgram(path, { mustBeExecutable: !isPath && !host.isWindows }));
}

/** Gives the process ID. */
export async function launch(program: string, args: string[], cwd: string): Promise<number> {
  const options = { cwd, detached: true, stdio: "ignore", windowsHide: true } as const;
  const child = spawn(nativePath(program), args, options);
  await once(child, "spawn");
  child.unref();
  return child.pid!;
}

function isProgram(path: string, { mustBeExecutable }: { mustBeExecutable: boolean }): boolean {
  try {
    const info = host.stat(path);
    return info?.kind === "file" && (!mustBeExecutable || (info.mode & 0o111) !== 0);
  } catch {
    // A folder on the PATH that may not be read.
    return false;
  }
}
