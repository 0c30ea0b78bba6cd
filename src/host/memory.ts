/**
 * Keeps a process small beside a plan of many megabytes. Each edit leaves copies of its text behind,
 * and V8 would let such garbage grow to a gigabyte.
 */
import type { Host } from "./host.ts";

const MB = 1024 * 1024;
const LARGE_PLAN = 2 * MB;
/** A collection takes up to a tenth of a second, so a smaller process is left alone. */
const ROOM = 200 * MB;
const WORTH_COLLECTING = 20 * MB;
const PIECE_CHARACTERS = 32_768;

/** The same host, which makes room before each of its steps once it has read a large plan. */
export function collectingPromptly(host: Host): Host {
  // Deno loads `process` when it is first touched, which everyday commands cannot afford.
  let makeRoom: ReturnType<typeof collector> | undefined;
  return {
    ...host,
    readFile(path) {
      const bytes = host.readFile(path);
      if (bytes.length >= LARGE_PLAN && path.endsWith(".md")) makeRoom ??= collector();
      makeRoom?.(bytes.length);
      return bytes;
    },
    writeFile(path, data, options) {
      makeRoom?.();
      host.writeFile(path, data, options);
    },
    run(program, args, options) {
      makeRoom?.();
      return host.run(program, args, options).finally(() => makeRoom?.());
    },
  };
}

/** A text that was cut from a longer one keeps all of that in memory, and this copy does not. */
export function ownCopy(text: string): string {
  // Deno would hand a bare text back as it is.
  return structuredClone([text])[0]!;
}

/** What `JSON.stringify` gives for plain data, in pieces, so that a long text in it is not copied whole. */
export function* jsonPieces(value: unknown): Generator<string> {
  const [long, mark]: [string[], string] = [[], `${Math.random()}?${Math.random()}`];
  const [first, ...rest] = JSON.stringify(
    value,
    (_, part) =>
      typeof part === "string" && part.length > PIECE_CHARACTERS ? (long.push(part), mark) : part,
  ).split(mark);
  yield first!;
  for (const [at, text] of long.entries()) {
    for (let start = 0; start < text.length; start += PIECE_CHARACTERS) {
      // A pair of surrogates that is cut in two is written as escapes, and reads back whole.
      yield JSON.stringify(text.slice(start, start + PIECE_CHARACTERS)).slice(1, -1);
    }
    yield rest[at]!;
  }
}

/** Its function takes the size of a file that was just read, and is about to be decoded. */
function collector(): (bytes?: number) => void {
  const { memoryUsage, getBuiltinModule } = globalThis.process;
  let collect: (() => void) | undefined;
  let [inUse, read] = [0, 0];
  return (bytes = 0) => {
    const { rss, heapUsed } = memoryUsage();
    inUse = Math.min(inUse, heapUsed);
    read += bytes;
    // A text takes up to two bytes for each that it has on the disk.
    if (rss < ROOM || heapUsed - inUse + 2 * read < WORTH_COLLECTING) return;
    if (!collect) getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
    (collect ??= getBuiltinModule("node:vm").runInNewContext("gc"))();
    [inUse, read] = [memoryUsage().heapUsed, 0];
  };
}
