/** Starts a program that outlives this process. */
import { once } from "node:events";
import { closeSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { absolutePath, host, nativePath } from "../host/mod.ts";
import { namelessFile, spawnProgram } from "./process_trees.ts";

/** The file that a name stands for: a path from `cwd`, or else a program on the PATH. */
export function findProgram(name: string, cwd: string): string | undefined {
  const isPath = /[\\/]/.test(name);
  const folders = isPath ? [cwd] : host.env("PATH")?.split(host.isWindows ? ";" : ":") ?? [];
  const endings = host.isWindows ? [".cmd", ".exe", ".bat", ""] : [""];
  return folders.filter(Boolean)
    .flatMap((folder) => endings.map((end) => absolutePath(name + end, absolutePath(folder, cwd))))
    .find((path) => isProgram(path, { mustBeExecutable: !isPath && !host.isWindows }));
}

interface LaunchOptions {
  cwd: string;
  /** Added to the environment of this process. */
  env?: Record<string, string>;
  stdin?: string;
  /** An open file that gets its stderr. */
  stderr?: number;
}

/** Gives the process ID. */
export async function launch(
  program: string,
  args: string[],
  { cwd, env, stdin, stderr }: LaunchOptions,
): Promise<number> {
  // A pipe would close when this process ends.
  const input = stdin === undefined
    ? undefined
    : namelessFile(`${tmpdir()}/stepwell-${crypto.randomUUID()}`, stdin);
  try {
    const child = spawnProgram(nativePath(program), args, {
      cwd,
      env: env && { ...process.env, ...env },
      detached: true,
      stdio: [input ?? "ignore", "ignore", stderr ?? "ignore"],
      windowsHide: true,
    });
    await once(child, "spawn");
    child.unref();
    return child.pid!;
  } finally {
    if (input !== undefined) closeSync(input);
  }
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
