import type { Transport } from "@modelcontextprotocol/sdk/shared/transport";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { host } from "../host/mod.ts";
import { LIMITS } from "../base/limits.ts";

const LINE_FEED = 0x0a;
const ID = /"id"\s*:\s*(0|[1-9]\d*|"[\w-]*")/;
const ID_AT_END = new RegExp(`${ID.source}\\s*(?:,\\s*"jsonrpc"\\s*:\\s*"2.0"\\s*)?}\\s*$`);

/**
 * One JSON message per line on stdin and stdout. Unlike the SDK's own, it bounds a request's
 * size, answers a line it cannot read, and ends when either pipe does.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Called when stdin has ended, while requests may still be running. */
  oninputend?: () => void;
  readonly #unanswered = new Set<unknown>();
  #hasInput = true;
  #isClosed = false;

  start(): Promise<void> {
    this.#read().catch(() => {}).finally(() => {
      this.#hasInput = false;
      this.oninputend?.();
      this.#closeWhenIdle();
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#write(message);
    if ("id" in message && !("method" in message)) this.#unanswered.delete(message.id);
    this.#closeWhenIdle();
    return Promise.resolve();
  }

  close(): Promise<void> {
    if (!this.#isClosed) {
      this.#isClosed = true;
      this.onclose?.();
    }
    return Promise.resolve();
  }

  async #read(): Promise<void> {
    let parts: Uint8Array[] = [];
    let size = 0;
    const take = (part: Uint8Array) => {
      size += part.length;
      if (part.length === 0) return;
      // Of an oversized line only the two ends are kept, one of which holds its id.
      if (size > LIMITS.requestBytes) parts = [...parts.slice(0, 1), ...parts.slice(-1)];
      parts.push(part);
    };
    const endLine = () => {
      if (size > LIMITS.requestBytes) this.#refuseOversized(decode(parts));
      else this.#receive(decode(parts));
      [parts, size] = [[], 0];
    };
    for await (const chunk of host.stdin()) {
      let start = 0;
      for (let end; (end = chunk.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
        take(chunk.subarray(start, end));
        endLine();
      }
      take(chunk.subarray(start));
    }
    endLine();
  }

  #receive(line: string): void {
    if (line.trim() === "") return;
    let json;
    try {
      json = JSON.parse(line);
    } catch {
      return this.#fail(
        null,
        ErrorCode.ParseError,
        "the line is not JSON; send one message a line",
      );
    }
    const { data: message } = JSONRPCMessageSchema.safeParse(json);
    if (!message) {
      return this.#fail(json?.id ?? null, ErrorCode.InvalidRequest, "not a JSON-RPC 2.0 message");
    }
    if ("method" in message && "id" in message) this.#unanswered.add(message.id);
    // A cancelled request gets no answer.
    if ("method" in message && message.method === "notifications/cancelled") {
      this.#unanswered.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }

  #refuseOversized(ends: string): void {
    const id = (ID_AT_END.exec(ends.slice(-200)) ?? ID.exec(ends.slice(0, 200)))?.[1];
    const message = "the request is past the limit of 32 MiB; send less at a time";
    this.#fail(id ? JSON.parse(id) : null, ErrorCode.InvalidRequest, message);
  }

  #fail(id: unknown, code: number, message: string): void {
    this.#write({ jsonrpc: "2.0", id, error: { code, message } });
  }

  #write(message: object): void {
    try {
      host.stdout.write(`${JSON.stringify(message)}\n`);
    } catch {
      this.close();
    }
  }

  #closeWhenIdle(): void {
    if (!this.#hasInput && this.#unanswered.size === 0) this.close();
  }
}

function decode(parts: readonly Uint8Array[]): string {
  const decoder = new TextDecoder();
  return parts.map((part, index) => decoder.decode(part, { stream: index < parts.length - 1 }))
    .join("");
}
