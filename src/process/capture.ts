/** Collects what a command prints. Chunks are copied, since millions of small ones cost gigabytes. */
import { Buffer } from "node:buffer";

const LOG_HEAD_BYTES = 64 * 1024;
const LOG_TAIL_BYTES = 192 * 1024;
const LEAP_BYTES = 2 * 1024 * 1024;

export class Capture {
  protected buffer = Buffer.alloc(0);
  protected length = 0;

  /** `limit` is the most bytes that it will be given. */
  constructor(private readonly limit = 0) {}

  add(chunk: Uint8Array): void {
    const length = this.length + chunk.length;
    if (length > this.buffer.length) {
      // Memory counts only once it is written to, so one large step is cheaper than many copies.
      const size = length > LEAP_BYTES ? Math.max(length, this.limit) : 2 * length;
      const larger = Buffer.allocUnsafe(size);
      this.buffer.copy(larger, 0, 0, this.length);
      this.buffer = larger;
    }
    this.buffer.set(chunk, this.length);
    this.length = length;
  }

  get bytes(): Buffer {
    return this.buffer.subarray(0, this.length);
  }
}

/** Keeps the start and the end of a stream. */
export class LogCapture extends Capture {
  private droppedBytes = 0;

  override add(chunk: Uint8Array): void {
    super.add(chunk);
    if (this.length > LOG_HEAD_BYTES + 2 * LOG_TAIL_BYTES) this.dropMiddle();
  }

  text(): string {
    this.dropMiddle();
    if (this.droppedBytes === 0) return this.bytes.toString();
    const gap = `\n[${this.droppedBytes} bytes left out]\n`;
    return this.bytes.toString("utf8", 0, LOG_HEAD_BYTES) + gap +
      this.bytes.toString("utf8", LOG_HEAD_BYTES);
  }

  private dropMiddle(): void {
    const excess = Math.max(0, this.length - LOG_HEAD_BYTES - LOG_TAIL_BYTES);
    this.buffer.copyWithin(LOG_HEAD_BYTES, LOG_HEAD_BYTES + excess, this.length);
    this.length -= excess;
    this.droppedBytes += excess;
  }
}
