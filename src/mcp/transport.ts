import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  ProtocolErrorCode,
  type Transport,
} from "@modelcontextprotocol/server";
import { jsonIn } from "../base/json.ts";
import { LIMITS } from "../base/limits.ts";
import { host } from "../host/mod.ts";
import { plainMessage } from "./protocol_errors.ts";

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
  readonly #input = new AbortController();
  /** Aborts when stdin has ended, while requests may still be running. */
  readonly inputEnded: AbortSignal = this.#input.signal;
  #markClosed!: () => void;
  readonly closed: Promise<void> = new Promise((resolve) => this.#markClosed = resolve);
  readonly #unanswered = new Set<unknown>();
  #isClosed = false;

  start(): Promise<void> {
    this.#read().catch(() => {}).finally(() => {
      this.#input.abort();
      this.#closeWhenIdle();
    });
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    if ("error" in message) message.error.message = plainMessage(message.error.message);
    this.#write(message);
    if ("id" in message && !("method" in message)) this.#unanswered.delete(message.id);
    this.#closeWhenIdle();
    return Promise.resolve();
  }

  close(): Promise<void> {
    if (!this.#isClosed) {
      this.#isClosed = true;
      this.onclose?.();
      this.#markClosed();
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
    const json = jsonIn<{ id?: unknown } | null>(line);
    if (json === undefined) {
      const problem = "the line is not JSON; send one message a line";
      return this.#fail(null, ProtocolErrorCode.ParseError, problem);
    }
    let message;
    try {
      message = parseJSONRPCMessage(json);
    } catch {
      return this.#fail(
        json?.id ?? null,
        ProtocolErrorCode.InvalidRequest,
        "not a JSON-RPC 2.0 message",
      );
    }
    // A subscription is answered only when it ends, so nothing waits for one.
    if ("method" in message && "id" in message && message.method !== "subscriptions/listen") {
      this.#unanswered.add(message.id);
    }
    // A cancelled request gets no answer.
    if ("method" in message && message.method === "notifications/cancelled") {
      this.#unanswered.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }

  #refuseOversized(ends: string): void {
    const id = (ID_AT_END.exec(ends.slice(-200)) ?? ID.exec(ends.slice(0, 200)))?.[1];
    const message = "the request is past the limit of 32 MiB; send less at a time";
    this.#fail(id ? JSON.parse(id) : null, ProtocolErrorCode.InvalidRequest, message);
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
    if (this.inputEnded.aborted && this.#unanswered.size === 0) this.close();
  }
}

function decode(parts: readonly Uint8Array[]): string {
  const decoder = new TextDecoder();
  return parts.map((part, index) => decoder.decode(part, { stream: index < parts.length - 1 }))
    .join("");
}
