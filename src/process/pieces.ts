/** Text that may be too large to hold at once, on its way to or from a file or a process. */
import { Buffer } from "node:buffer";
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import type { Writable } from "node:stream";

const READ_BYTES = 64 * 1024;

/** Each call gives the text anew. A piece is good only until the next is asked for. */
export type Pieces = () => Iterable<string | Uint8Array>;

export function* readPieces(path: string): Generator<Uint8Array> {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(READ_BYTES);
    for (let length; (length = readSync(file, buffer)) > 0;) yield buffer.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

/** Adds them at the end of the file. */
export function appendPieces(path: string, pieces: Pieces): void {
  const file = openSync(path, "a");
  try {
    for (const piece of pieces()) writeFileSync(file, piece);
  } finally {
    closeSync(file);
  }
}

/** Writes them as fast as they are read, and ends the stream. A reader that has left stops it. */
export async function sendPieces(stream: Writable, pieces: Pieces): Promise<void> {
  for (const piece of pieces()) {
    if (await new Promise((resolve) => stream.write(piece, resolve))) return;
  }
  stream.end();
}
