/**
 * V8 lets garbage grow to several times what is in use. With a plan of many megabytes, of which
 * each edit leaves copies behind, that comes to a gigabyte. So large data has it collected sooner.
 */
import type { Host } from "./host.ts";

const LARGE_BYTES = 1024 * 1024;
/** A collection takes up to a tenth of a second, so a process that is smaller is left alone. */
const ROOM_BYTES = 256 * 1024 * 1024;

let collect: (() => void) | undefined;

/** The same host, making room whenever a large file or a program's large output passes through. */
export function collectingPromptly(host: Host): Host {
  return {
    ...host,
    readFile(path) {
      const bytes = host.readFile(path);
      makeRoom(bytes.length);
      return bytes;
    },
    writeFile(path, data, options) {
      makeRoom(typeof data === "string" || data instanceof Uint8Array ? data.length : 0);
      host.writeFile(path, data, options);
    },
    async run(program, args, options) {
      makeRoom(options?.stdin?.length ?? 0);
      const result = await host.run(program, args, options);
      makeRoom(result.stdout.length);
      return result;
    },
  };
}

/** A text that was cut from a longer one keeps all of that in memory, and this copy does not. */
export function ownCopy(text: string): string {
  // Deno would hand a bare text back as it is.
  return structuredClone([text])[0]!;
}

function makeRoom(size: number): void {
  // Deno loads `process` when it is first touched, which everyday commands cannot afford.
  if (size < LARGE_BYTES || globalThis.process.memoryUsage.rss() < ROOM_BYTES) return;
  (collect ??= exposeCollector())();
}

function exposeCollector(): () => void {
  const { getBuiltinModule } = globalThis.process;
  getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
  return getBuiltinModule("node:vm").runInNewContext("gc");
}
