import type { Dirent, Stats } from "node:fs";
import {
  type EntryKind,
  errorCode,
  type Host,
  type OutputStream,
  patient,
  piecesOf,
  type RunResult,
  sleep,
  unlessMissing,
  whereSupported,
  withinTime,
} from "./host.ts";

// An import would load a built-in under Deno too, and with it the streams and promises that Node
// puts off. Either would add a tenth or more to each command.
const tty = () => process.getBuiltinModule("node:tty");
const os = () => process.getBuiltinModule("node:os");

/** The host on `node:` modules, for the npm package. */
export function createNodeHost(): Host {
  const fs = process.getBuiltinModule("node:fs");
  const isWindows = process.platform === "win32";
  return {
    isWindows,
    pid: process.pid,
    args: process.argv.slice(2),
    stdout: outputStream(1, () => process.stdout),
    stderr: outputStream(2, () => process.stderr),

    cwd: () => process.cwd(),
    env: (name) => process.env[name],
    hostname: () => os().hostname(),
    execPath: () => process.execPath,
    uptimeMs: () => os().uptime() * 1000,
    exit: (code) => process.exit(code),

    isProcessAlive(pid) {
      try {
        return process.kill(pid, 0);
      } catch (error) {
        return errorCode(error) !== "ESRCH";
      }
    },

    async run(program, args, { cwd, env, stdin, timeoutMs } = {}) {
      const { spawn } = await import("node:child_process");
      const detached = timeoutMs !== undefined && !isWindows;
      const child = spawn(program, args, { cwd, detached, env: { ...process.env, ...env } });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"] as const) {
        child[name].setEncoding("utf8").on("data", (text: string) => output[name] += text);
      }
      // A program may exit without reading its input; its exit code tells what happened.
      child.stdin.on("error", () => {}).end(stdin);
      const running = new Promise<RunResult>((resolve, reject) => {
        child.on("error", reject).on("close", (code, signal) => {
          resolve({ code: code ?? 128 + (signal ? os().constants.signals[signal] : 0), ...output });
        });
      });
      return await withinTime(running, timeoutMs, () => {
        for (const stream of [child.stdout, child.stderr]) stream.destroy();
        process.kill(detached ? -child.pid! : child.pid!);
      });
    },

    onSignal(signal, listener) {
      process.on(signal, listener);
      return () => process.off(signal, listener);
    },

    stdinIsTerminal: () => process.stdin.isTTY === true,
    stdin: () =>
      process.stdin.readableEnded && process.stdin.isTTY
        ? new (tty().ReadStream)(0)
        : process.stdin,
    columns: () => process.stdout.columns,
    rows: () => process.stdout.rows,

    readFile: (path) => fs.readFileSync(path),

    writeFile(path, data, { mode, exclusive, flush } = {}) {
      const file = fs.openSync(path, exclusive ? "wx" : "w", mode);
      try {
        for (const piece of piecesOf(data)) fs.writeFileSync(file, piece);
        if (mode !== undefined && !isWindows) whereSupported(() => fs.chmodSync(path, mode));
        if (flush) fs.fsyncSync(file);
      } finally {
        fs.closeSync(file);
      }
    },

    stat: (path) =>
      unlessMissing(() => {
        const info = fs.statSync(path, { throwIfNoEntry: false });
        return info && {
          kind: kindOf(info),
          size: info.size,
          mode: info.mode & 0o7777,
          modifiedMs: Math.trunc(info.mtimeMs),
          signature: `${info.ino}:${info.size}:${info.mtimeMs}:${info.ctimeMs}`,
        };
      }, undefined),

    linkStat: (path) =>
      unlessMissing(() => {
        const info = fs.lstatSync(path, { throwIfNoEntry: false });
        return info && {
          kind: kindOf(info),
          size: info.size,
          mode: info.mode,
          modifiedMs: Math.trunc(info.mtimeMs),
          changedMs: Math.trunc(info.ctimeMs),
          names: info.nlink,
          inode: info.ino,
        };
      }, undefined),

    readFolder: (path) =>
      unlessMissing(() => fs.readdirSync(path, { withFileTypes: true }), [])
        .map((entry) => ({ name: entry.name, kind: kindOf(entry) })),

    makeFolder: (path) => void fs.mkdirSync(path, { recursive: true }),

    flushFolder(path) {
      if (isWindows) return;
      const folder = fs.openSync(path, "r");
      try {
        whereSupported(() => fs.fsyncSync(folder));
      } finally {
        fs.closeSync(folder);
      }
    },

    // The system's own call is quicker, but fails on some of Windows' virtual drives.
    realPath: (path) => isWindows ? fs.realpathSync(path) : fs.realpathSync.native(path),
    rename: isWindows ? patient(fs.renameSync) : (from, to) => fs.renameSync(from, to),
    remove: (path) => unlessMissing(() => fs.rmSync(path, { recursive: true }), undefined),

    watch(folder, listener) {
      const watcher = fs.watch(folder, () => listener()).on("error", () => listener());
      return () => watcher.close();
    },
  };
}

/** Writes to the descriptor itself: Node's streams are slow to load and lose output on exit. */
function outputStream(descriptor: number, stream: () => NodeJS.WriteStream): OutputStream {
  const fs = process.getBuiltinModule("node:fs");
  const isWindows = process.platform === "win32";
  const isTerminal = () => fs.fstatSync(descriptor).isCharacterDevice() && stream().isTTY === true;
  return {
    isTerminal,
    write(text) {
      // Only the stream speaks Unicode to a Windows console.
      if (isWindows && isTerminal()) return void stream().write(text);
      const bytes = new TextEncoder().encode(text);
      for (let done = 0; done < bytes.length;) {
        try {
          done += fs.writeSync(descriptor, bytes, done);
        } catch (error) {
          if (errorCode(error) !== "EAGAIN") throw error;
          sleep(1);
        }
      }
    },
  };
}

function kindOf(entry: Dirent | Stats): EntryKind {
  if (entry.isFile()) return "file";
  return entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "other";
}
