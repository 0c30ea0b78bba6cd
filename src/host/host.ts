/** What stepwell knows of a file without reading it. */
export interface FileInfo {
  kind: EntryKind;
  size: number;
  /** Permission bits. */
  mode: number;
  modifiedMs: number;
  /** Differs after the file was written or replaced. */
  signature: string;
}

export interface LinkInfo extends Pick<FileInfo, "kind" | "size" | "modifiedMs"> {
  /** With the bits of its kind. */
  mode: number;
  /** When its content, its mode or its names last changed. */
  changedMs: number;
  /** How many hard links it has. */
  names: number;
  /** It keeps this number when it is moved. */
  inode: number;
}

export type EntryKind = "file" | "folder" | "link" | "other";

interface FolderEntry {
  name: string;
  kind: EntryKind;
}

/** A text, bytes, or the pieces of a text that is too long to be joined. */
export type FileData = string | Uint8Array | Generator<string>;

export interface WriteOptions {
  /** Exact permission bits, whatever the umask. */
  mode?: number;
  /** Fail with `EEXIST` rather than overwrite. */
  exclusive?: boolean;
  /** Return only once the bytes are on the disk. */
  flush?: boolean;
}

export interface RunOptions {
  cwd?: string;
  /** Added to the environment of this process. */
  env?: Record<string, string>;
  stdin?: string;
  /** Ends the program and all that it started after this long. It then has no terminal to ask on. */
  timeoutMs?: number;
}

export interface RunResult {
  code: number;
  stdout: string;
  stderr: string;
  timedOut?: true;
}

export interface OutputStream {
  /** Writes all of `text`. A closed pipe throws `EPIPE`. */
  write(text: string): void;
  isTerminal(): boolean;
}

/**
 * The file, process and stdio calls that everyday commands need. Failures are errors whose `code`
 * is the POSIX name, such as `ENOENT`.
 */
export interface Host {
  readonly isWindows: boolean;
  readonly pid: number;
  readonly args: readonly string[];
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;

  cwd(): string;
  env(name: string): string | undefined;
  hostname(): string;
  /** The running executable: `deno`, `node` or the compiled binary. */
  execPath(): string;
  uptimeMs(): number;
  exit(code: number): never;
  isProcessAlive(pid: number): boolean;
  /** Runs a program without a shell and collects its output. */
  run(program: string, args: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** Calls `listener` on the signal instead of exiting, until the returned function is called. */
  onSignal(signal: "SIGINT" | "SIGTERM" | "SIGHUP" | "SIGBREAK", listener: () => void): () => void;

  stdinIsTerminal(): boolean;
  /** A terminal can be read again after Ctrl-D. */
  stdin(): AsyncIterable<Uint8Array>;
  /** The terminal's width, or 0 if it has none. Call it only when stdout is a terminal. */
  columns(): number;
  /** Its height. */
  rows(): number;

  readFile(path: string): Uint8Array<ArrayBuffer>;
  writeFile(path: string, data: FileData, options?: WriteOptions): void;
  /** Follows links. Gives `undefined` where nothing is. */
  stat(path: string): FileInfo | undefined;
  /** Tells of a link itself. Under Deno it takes half the time of `lstatSync` from `node:fs`. */
  linkStat(path: string): LinkInfo | undefined;
  /** Gives no entries for a folder that does not exist. */
  readFolder(path: string): FolderEntry[];
  /** Creates the folder and its parents, unless they exist. */
  makeFolder(path: string): void;
  /** Makes renames in the folder survive a power cut. */
  flushFolder(path: string): void;
  realPath(path: string): string;
  rename(from: string, to: string): void;
  /** Removes a file or a whole folder. Nothing there is no error. */
  remove(path: string): void;
  /** Calls `listener` when an entry of the folder changes, until the returned function is called. */
  watch(folder: string, listener: () => void): () => void;
}

export function piecesOf(data: FileData): Iterable<string | Uint8Array> {
  return typeof data === "string" || data instanceof Uint8Array ? [data] : data;
}

/** The POSIX name of a failed host call, if that is what `error` is. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === "string" && /^E[A-Z]+$/.test(code) ? code : undefined;
}

/** Runs `action`, and gives `fallback` if its path leads nowhere. */
export function unlessMissing<T>(action: () => T, fallback: T): T {
  try {
    return action();
  } catch (error) {
    const code = errorCode(error);
    if (code === "ENOENT" || code === "ENOTDIR") return fallback;
    throw error;
  }
}

/** For modes and folder flushes, which FAT and some network and VM mounts do not have. */
export function whereSupported(action: () => void): void {
  try {
    action();
  } catch (error) {
    if (!/^(?:EINVAL|EPERM|ENOSYS|ENOTSUP|EOPNOTSUPP)$/.test(errorCode(error) ?? "")) throw error;
  }
}

/**
 * On Windows a file cannot be renamed or replaced while a virus scanner or an indexer has it open,
 * which they do just after it was written. This tries again for two seconds.
 */
export function patient(rename: Host["rename"], pause = sleep): Host["rename"] {
  return (from, to) => {
    for (const ms of [10, 20, 40, 80, 150, 300, 400, 500, 500]) {
      try {
        return rename(from, to);
      } catch (error) {
        if (!/^(?:EPERM|EACCES|EBUSY)$/.test(errorCode(error) ?? "")) throw error;
        pause(ms);
      }
    }
    rename(from, to);
  };
}

export function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Holds up the whole process, unlike `delay`. */
export function sleep(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** The result of a run, unless the time is up first. `end` gets the program to stop then. */
export async function withinTime(
  running: Promise<RunResult>,
  timeoutMs: number | undefined,
  end: () => void,
): Promise<RunResult> {
  if (timeoutMs === undefined) return await running;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<undefined>((resolve) =>
    timer = setTimeout(() => resolve(undefined), timeoutMs)
  );
  const result = await Promise.race([running, late]).finally(() => clearTimeout(timer));
  if (result) return result;
  try {
    end();
  } catch {
    // It has ended by itself meanwhile.
  }
  return { code: 124, stdout: "", stderr: "", timedOut: true };
}
