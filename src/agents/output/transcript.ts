/** Follows an agent's output in bounded memory: what goes to the log, what it used, how it ended. */
import type { ClientEvent } from "../clients/driver.ts";
import { PRESETS } from "../clients/mod.ts";
import { NO_USAGE, totalUsage, type Usage } from "../usage.ts";

const MAX_LINE = 1024 * 1024;
const COMMANDS_KEPT = 20;
const TAIL = 16 * 1024;

export class Transcript {
  session: string | undefined;
  /** The client's last complaint, unless the agent has gone on since. */
  error: string | undefined;
  /** Whether the model has answered at all. */
  hasWorked = false;
  /** Whether the client has ended its turn, and not begun another. */
  isOver = false;
  /** When the limit that it has reached ends. */
  resetsAt: Date | undefined;
  /** The end of the agent's own words, and that of all its output. */
  said = "";
  tail = "";
  /** The commands that the client would not run. */
  readonly refused: string[] = [];
  /** What this run of the agent has used. */
  usage: Usage = NO_USAGE;

  readonly #decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  #asked: NonNullable<ClientEvent["asked"]>[] = [];
  #line = "";
  #isStopped = false;
  #lastKey: string | undefined;

  /** `earlier` is what a resumed conversation has used before. */
  constructor(
    private readonly earlier: Usage = NO_USAGE,
    private readonly saidRoom: number = TAIL,
  ) {}

  /** Gives the text for the log. */
  add(chunk: Uint8Array, stream: "stdout" | "stderr"): string {
    const text = this.#decoders[stream].decode(chunk, { stream: true });
    if (stream === "stderr") return this.#shown(text);
    const pending = this.#line + text;
    const end = pending.length > MAX_LINE ? pending.length : pending.lastIndexOf("\n") + 1;
    this.#line = pending.slice(end);
    return this.#read(pending.slice(0, end));
  }

  /** For a client whose events are no lines of its output. Gives the text for the log. */
  take(event: ClientEvent): string {
    return this.#shown(this.#take(event));
  }

  /** A client that is being ended may report a failure or an end, which says nothing of its turn. */
  noteStop(): void {
    this.#isStopped = true;
  }

  end(): string {
    return this.#read(this.#line && `${this.#line}\n`);
  }

  #read(lines: string): string {
    if (!lines.includes("{")) return this.#shown(this.#spoken(lines));
    const parts = lines.split(/(?<=\n)/).map((line) => {
      const event = readClientEvent(line);
      return event ? this.#take(event) : this.#spoken(line);
    });
    return this.#shown(parts.join(""));
  }

  #take(event: ClientEvent): string {
    const { session, said = "", did, remark, error } = event;
    this.#noteRefusals(event);
    this.session = session ?? this.session;
    const isNew = error && error !== this.error;
    if (!this.#isStopped) this.#follow(event);
    this.#count(event);
    const lines = [did && `> ${did}`, remark, isNew && `error: ${error}`].filter(Boolean);
    return this.#spoken(said) + lines.map((line) => `${line}\n`).join("");
  }

  #follow({ isAtWork, did, said, error, isOver, resetsAt }: ClientEvent): void {
    if (isAtWork || did || said?.trim()) {
      this.hasWorked = true;
      this.isOver = false;
      this.error = this.resetsAt = undefined;
    }
    if (error || isOver) this.error = error;
    if (isOver) this.isOver = true;
    if (resetsAt) this.resetsAt = new Date(resetsAt * 1000);
  }

  #count({ used, total, dollars }: ClientEvent): void {
    if (used && (used.key === undefined || used.key !== this.#lastKey)) {
      this.usage = totalUsage([this.usage, used]);
    }
    this.#lastKey = used?.key ?? this.#lastKey;
    if (total) this.usage = beyond(this.earlier, total);
    if (dollars === undefined) return;
    const before = this.earlier.dollars ?? 0;
    this.usage = { ...this.usage, dollars: dollars < before ? dollars : dollars - before };
  }

  #noteRefusals({ asked, refusedId, refused = [] }: ClientEvent): void {
    if (asked) this.#asked = [...this.#asked, asked].slice(-COMMANDS_KEPT);
    const answered = this.#asked.filter(({ id }) => id === refusedId).map(({ command }) => command);
    this.refused.push(...[...refused, ...answered].slice(0, COMMANDS_KEPT - this.refused.length));
  }

  #spoken(text: string): string {
    this.said = (this.said + text).slice(-this.saidRoom);
    return text;
  }

  #shown(text: string): string {
    this.tail = (this.tail + text).slice(-TAIL);
    return text;
  }
}

/** Gives nothing for a line that is no event of a known client. A user's command may run any. */
function readClientEvent(text: string): ClientEvent | undefined {
  if (!text.startsWith("{")) return undefined;
  try {
    const line = JSON.parse(text);
    for (const { events, sessionKey } of Object.values(PRESETS)) {
      const event = Object.hasOwn(events, line.type) && events[line.type]!(line);
      if (!event) continue;
      const session = line[sessionKey];
      // It becomes an argument of the next attempt.
      const isSafe = typeof session === "string" && /^\w[\w-]{0,99}$/.test(session);
      return { ...event, session: isSafe ? session : undefined };
    }
  } catch { /* It only looks like an event. */ }
  return undefined;
}

/** A total below the earlier one comes from a client that counts each run alone. */
function beyond(earlier: Usage, total: Usage): Usage {
  if (total.inputTokens < earlier.inputTokens) return total;
  return {
    inputTokens: total.inputTokens - earlier.inputTokens,
    outputTokens: Math.max(0, total.outputTokens - earlier.outputTokens),
    dollars: total.dollars && Math.max(0, total.dollars - (earlier.dollars ?? 0)),
  };
}
