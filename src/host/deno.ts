import {
  type EntryKind,
  type Host,
  type OutputStream,
  patient,
  piecesOf,
  unlessMissing,
  whereSupported,
  withinTime,
} from "./host.ts";

const encoder = new TextEncoder();

/** The host on `Deno.*`, which loads some 50 ms sooner than Deno's `node:` modules. */
export function createDenoHost(): Host {
  const isWindows = Deno.build.os === "windows";
  return {
    isWindows,
    pid: Deno.pid,
    args: Deno.args,
    stdout: outputStream(Deno.stdout),
    stderr: outputStream(Deno.stderr),

    cwd: () => Deno.cwd(),
    env: (name) => Deno.env.get(name),
    hostname: () => Deno.hostname(),
    execPath: () => Deno.execPath(),
    uptimeMs: () => Deno.osUptime() * 1000,
    exit: (code) => Deno.exit(code),

    isProcessAlive(pid) {
      try {
        Deno.kill(pid, 0);
        return true;
      } catch (error) {
        return !(error instanceof Deno.errors.NotFound);
      }
    },

    async run(program, args, { cwd, env, stdin, timeoutMs } = {}) {
      const detached = timeoutMs !== undefined && !isWindows;
      const child = spawn(program, {
        detached,
        args: [...args],
        cwd,
        env,
        stdin: stdin === undefined ? "null" : "piped",
        stdout: "piped",
        stderr: "piped",
      });
      // A program may exit without reading its input; its exit code tells what happened.
      const fed = stdin === undefined
        ? undefined
        : ReadableStream.from([encoder.encode(stdin)]).pipeTo(child.stdin).catch(() => {});
      const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
      const running = Promise.all([child.output(), fed]).then(([{ code, stdout, stderr }]) => (
        { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) }
      ));
      return await withinTime(
        running,
        timeoutMs,
        () => Deno.kill(detached ? -child.pid : child.pid),
      );
    },

    onSignal(signal, listener) {
      Deno.addSignalListener(signal, listener);
      return () => Deno.removeSignalListener(signal, listener);
    },

    stdinIsTerminal: () => Deno.stdin.isTerminal(),
    stdin: () => Deno.stdin.isTerminal() ? typedChunks() : Deno.stdin.readable,
    columns: () => consoleSize().columns,
    rows: () => consoleSize().rows,

    readFile: (path) => Deno.readFileSync(path),

    writeFile(path, data, { mode, exclusive, flush } = {}) {
      const options = { write: true, create: true, truncate: true, createNew: exclusive, mode };
      const file = Deno.openSync(path, options);
      try {
        for (const piece of piecesOf(data)) {
          writeAll(file, typeof piece === "string" ? encoder.encode(piece) : piece);
        }
        if (mode !== undefined && !isWindows) whereSupported(() => Deno.chmodSync(path, mode));
        if (flush) file.syncSync();
      } finally {
        file.close();
      }
    },

    stat: (path) =>
      unlessMissing(() => {
        const info = Deno.statSync(path);
        const modifiedMs = info.mtime?.getTime() ?? 0;
        return {
          kind: kindOf(info),
          size: info.size,
          mode: (info.mode ?? 0o666) & 0o7777,
          modifiedMs,
          signature: `${info.ino}:${info.size}:${modifiedMs}:${info.ctime?.getTime()}`,
        };
      }, undefined),

    linkStat: (path) =>
      unlessMissing(() => {
        const info = Deno.lstatSync(path);
        return {
          kind: kindOf(info),
          size: info.size,
          mode: info.mode ?? 0o666,
          modifiedMs: info.mtime?.getTime() ?? 0,
          changedMs: info.ctime?.getTime() ?? 0,
          names: info.nlink ?? 1,
          inode: info.ino ?? 0,
        };
      }, undefined),

    readFolder: (path) =>
      unlessMissing(
        () =>
          Array.from(
            Deno.readDirSync(path),
            (entry) => ({ name: entry.name, kind: kindOf(entry) }),
          ),
        [],
      ),

    makeFolder: (path) => Deno.mkdirSync(path, { recursive: true }),

    flushFolder(path) {
      if (isWindows) return;
      const folder = Deno.openSync(path);
      try {
        whereSupported(() => folder.syncSync());
      } finally {
        folder.close();
      }
    },

    realPath: (path) => Deno.realPathSync(path),
    rename: isWindows ? patient(Deno.renameSync) : (from, to) => Deno.renameSync(from, to),
    remove: (path) => unlessMissing(() => Deno.removeSync(path, { recursive: true }), undefined),

    watch(folder, listener) {
      const watcher = Deno.watchFs(folder, { recursive: false });
      (async () => {
        for await (const event of watcher) if (event.kind !== "access") listener();
      })().catch(listener);
      return () => watcher.close();
    },
  };
}

function spawn(program: string, options: Deno.CommandOptions): Deno.ChildProcess {
  try {
    return new Deno.Command(program, options).spawn();
  } catch (error) {
    // Unlike file errors, this one comes without its POSIX name.
    throw error instanceof Deno.errors.NotFound ? Object.assign(error, { code: "ENOENT" }) : error;
  }
}

function consoleSize(): { columns: number; rows: number } {
  try {
    return Deno.consoleSize();
  } catch {
    // The terminal has been closed.
    return { columns: 0, rows: 0 };
  }
}

function outputStream(stream: typeof Deno.stdout): OutputStream {
  return {
    write: (text) => writeAll(stream, encoder.encode(text)),
    isTerminal: () => stream.isTerminal(),
  };
}

function writeAll(target: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += target.writeSync(bytes.subarray(done));
}

function kindOf(entry: Deno.DirEntry | Deno.FileInfo): EntryKind {
  return entry.isFile ? "file" : entry.isDirectory ? "folder" : entry.isSymlink ? "link" : "other";
}

/** Unlike the stream, this leaves the terminal open at Ctrl-D. */
async function* typedChunks(): AsyncGenerator<Uint8Array> {
  const buffer = new Uint8Array(4096);
  for (let size; (size = await Deno.stdin.read(buffer));) yield buffer.slice(0, size);
}
