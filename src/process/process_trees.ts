/**
 * Starts the commands of one run so that each can be ended with all that it started.
 *
 * On POSIX each leads a process group. On Linux a variable that descendants inherit also gives away
 * those that leave the group. A watchdog ends the groups if stepwell itself is killed.
 */
import {
  type ChildProcess,
  spawn,
  type SpawnOptions,
  spawnSync,
  type StdioOptions,
} from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import type { Readable } from "node:stream";
import crossSpawn from "cross-spawn";
import { host, nativePath } from "../host/mod.ts";
import { ownIdentity } from "./identity.ts";
import { type LinuxProcess, linuxProcess, readProc } from "./linux.ts";
import { appendPieces, type Pieces, sendPieces } from "./pieces.ts";
import { Enclosure, type OwnVariables } from "./sandbox/enclosure.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";

/**
 * Remembers the last line that it was told, and kills those groups when its stdin closes. Unless
 * that line is `closed`, it then kills what has the variable `$1`, as far as the system tells.
 */
const WATCHDOG = `while read -r line; do groups=$line; done
[ "$groups" = closed ] && exit
[ -z "$groups" ] || kill -9 $groups
for file in $(grep -ls "$1=" /proc/[0-9]*/environ); do file=\${file%/*}; kill -9 \${file##*/}; done`;
const UPDATE_DELAY_MS = 20;
const IS_LINUX = process.platform === "linux";
const IS_DENO = "Deno" in globalThis;
const SETSID = "/usr/bin/setsid";

/**
 * On Windows `npm` and its like are `.cmd` scripts, which only cmd.exe can start. cross-spawn finds
 * them and escapes their arguments for it.
 */
export const spawnProgram: typeof spawn = host.isWindows ? crossSpawn : spawn;

type Command = string | readonly string[];
/** A stream is for a dialogue, in which the input depends on the output. */
export type Input = string | Pieces | Readable;

interface Place {
  /** Where the commands start. */
  cwd: string;
  /** A folder in which their input may briefly lie. */
  scratch: string;
  /** Added to the environment of this process, or to what the sandbox lets through of that. */
  env?: Record<string, string | undefined>;
  /** Confines every command. */
  sandbox?: Sandbox;
}

export class ProcessTrees {
  private readonly variable = `STEPWELL_UNIT_${crypto.randomUUID().slice(0, 8)}`;
  private readonly marks = new Map<ChildProcess, number>();
  private started = 0;
  private environment: NodeJS.ProcessEnv | undefined;
  private readonly enclosure: Enclosure | undefined;
  private watchdog: ChildProcess | undefined;
  private update: ReturnType<typeof setTimeout> | undefined;
  /** To detach a child itself, Deno forks its whole heap, which takes twice as long as this. */
  private readonly usesSetsid = IS_LINUX && IS_DENO && !!host.stat(SETSID);

  constructor(private readonly place: Place) {
    this.enclosure = place.sandbox && new Enclosure(place.sandbox, place.env);
  }

  /** A folder for temporary files, which the commands can reach under the same path. */
  get temp(): string {
    return this.enclosure?.temp ?? tmpdir();
  }

  start(given: Command, stdin: Input, own: OwnVariables = {}): ChildProcess {
    const mark = this.started++;
    const marked = { ...own, env: { ...own.env, [this.variable]: String(mark) } };
    this.environment ??= { ...process.env, ...this.place.env };
    const { argv: command, env } = this.enclosure?.command(argvOf(given), marked) ??
      { argv: given, env: { ...this.environment, ...marked.env } };
    if (!this.watchdog) this.tellWatchdog();
    // Node gives a child sockets for pipes, and Linux cannot open a socket as /dev/stdin.
    const file = IS_LINUX && !IS_DENO && typeof stdin !== "object"
      ? namelessFile(`${this.place.scratch}/${this.variable}-${mark}`, stdin)
      : undefined;
    try {
      const stdio: StdioOptions = [file ?? "pipe", "pipe", "pipe"];
      const child = this.spawnGroup(command, { cwd: nativePath(this.place.cwd), env, stdio });
      // A command need not read its input; its exit code tells what happened.
      const input = child.stdin?.on("error", () => {});
      if (typeof stdin === "string") input?.end(stdin);
      else if (typeof stdin === "object") input && stdin.pipe(input);
      else if (input) sendPieces(input, stdin).catch(() => this.signal(child, "SIGKILL"));
      if (child.pid) this.marks.set(child, mark);
      this.tellWatchdog();
      return child;
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  /** Signals a command and all of its descendants. */
  signal(child: ChildProcess, signal: "SIGTERM" | "SIGKILL"): void {
    if (!this.marks.has(child)) return;
    const isAlive = child.exitCode === null && child.signalCode === null;
    if (host.isWindows) {
      const args = ["/pid", String(child.pid), "/t", "/f"];
      if (isAlive) spawnSync("taskkill", args, { windowsHide: true });
      return;
    }
    const marked = findMarked(`${this.variable}=${this.marks.get(child)}\0`);
    const outsiders = marked.filter(({ group }) => group !== child.pid);
    send(-child.pid!, signal);
    for (const { pid } of outsiders) send(pid, signal);
  }

  /** Ends what a command that has exited left in its group. */
  release(child: ChildProcess): void {
    if (!this.marks.delete(child) || host.isWindows) return;
    send(-child.pid!, "SIGKILL");
    // Mostly the next command starts first, and one message does for both.
    this.update ??= setTimeout(() => this.tellWatchdog(), UPDATE_DELAY_MS);
  }

  /** Ends whatever is left. */
  async close(): Promise<void> {
    if (this.started === 0) return this.enclosure?.close();
    this.tellWatchdog();
    for (const { pid } of findMarked(`${this.variable}=`)) send(pid, "SIGKILL");
    this.enclosure?.close();
    const { watchdog } = this;
    if (!watchdog?.pid || watchdog.exitCode !== null || watchdog.signalCode !== null) return;
    await new Promise((resolve) => watchdog.on("exit", resolve).stdin!.end("closed\n"));
  }

  private spawnGroup(command: Command, options: SpawnOptions): ChildProcess {
    const isShell = typeof command === "string";
    if (isShell && host.isWindows) {
      return spawn(command, { ...options, shell: true, windowsHide: true });
    }
    const argv = argvOf(command);
    if (argv[0] === "/bin/sh" && this.usesSetsid) return spawn(SETSID, argv, options);
    return spawnProgram(argv[0]!, argv.slice(1), {
      ...options,
      detached: !host.isWindows,
      windowsHide: true,
    });
  }

  private tellWatchdog(): void {
    if (host.isWindows) return;
    clearTimeout(this.update);
    this.update = undefined;
    if (!this.watchdog) {
      this.watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "watchdog", this.variable], {
        detached: true,
        stdio: ["pipe", "ignore", "ignore"],
      });
      // The run goes on without it.
      this.watchdog.on("error", () => {}).stdin?.on("error", () => {});
    }
    const groups = Array.from(this.marks.keys(), ({ pid }) => `-${pid}`);
    this.watchdog.stdin?.write(`${groups.join(" ")}\n`);
  }
}

/** Opens a private file that holds `text` and is gone once it is closed. */
export function namelessFile(path: string, text: string | Pieces): number {
  try {
    host.writeFile(path, typeof text === "string" ? text : "", { mode: 0o600, exclusive: true });
    if (typeof text !== "string") appendPieces(path, text);
    return openSync(path, "r");
  } finally {
    host.remove(path);
  }
}

function argvOf(command: Command): readonly string[] {
  return typeof command === "string" ? ["/bin/sh", "-c", command] : command;
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}

/** The processes whose environment holds `mark`, and their descendants. Only Linux tells. */
function findMarked(mark: string): LinuxProcess[] {
  if (!IS_LINUX) return [];
  const younger = host.readFolder("/proc")
    .flatMap(({ name }) => /^\d+$/.test(name) && linuxProcess(Number(name)) || [])
    .filter(({ started }) => Number(started) >= Number(ownIdentity().started));
  const found = new Set(younger.filter(({ pid }) => readProc(pid, "environ").includes(mark)));
  for (const { pid } of found) {
    for (const other of younger) if (other.parent === pid) found.add(other);
  }
  return [...found];
}
