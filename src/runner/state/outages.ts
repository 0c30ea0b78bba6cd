/** Which agents cannot work just now, and when to ask them again. A run's tasks share this. */
import type { Agent } from "../../agents/driving/agent.ts";
import type { Unavailability } from "../../agents/output/unavailable.ts";
import type { Settings } from "../settings/settings.ts";

/** Each pause is this many times as long as the last, up to a quarter of an hour. */
const GROWTH = 4;
const LONGEST_PAUSE_SECONDS = 900;

/** Times are in milliseconds since 1970. */
export interface Outage extends Pick<Unavailability, "kind" | "cause"> {
  /** When to ask again. It is `Infinity` once the run has given the agent up. */
  until: number;
  /** When the tries began, and how many have failed. */
  since: number;
  tries: number;
}

export class Outages {
  readonly #outages = new Map<string, Outage>();
  /** For the agents that have worked in this run: how many items in a row they could not finish. */
  readonly #unfinished = new Map<string, number>();

  constructor(private readonly settings: Pick<Settings, "backoff" | "outageTimeout">) {}

  /** What keeps the agent from working at that time. */
  at(agent: Agent, now: number): Outage | undefined {
    const outage = this.#outages.get(keyOf(agent));
    return outage && outage.until > now ? outage : undefined;
  }

  /** The agent has answered, whatever then became of its turn. */
  noteWork(agent: Agent): void {
    if (!this.#unfinished.has(keyOf(agent))) this.#unfinished.set(keyOf(agent), 0);
  }

  noteFinishedTurn(agent: Agent, now: number): void {
    this.#unfinished.set(keyOf(agent), 0);
    // A turn that began before a limit was reached does not show that it is over.
    if (!this.at(agent, now)) this.#outages.delete(keyOf(agent));
  }

  /**
   * Hears that an item's turns keep failing for no known cause. Gives whether the item is the
   * likely cause, which it is if the agent works and did not fail the item before it too.
   */
  blameItem(agent: Agent): boolean {
    const before = this.#unfinished.get(keyOf(agent));
    if (before !== undefined) this.#unfinished.set(keyOf(agent), before + 1);
    return before === 0;
  }

  noteFailure(agent: Agent, { kind, cause, resetsAt }: Unavailability, now: number): void {
    const key = keyOf(agent);
    const reset = resetsAt?.getTime() ?? 0;
    // Jobs that fail together are one try.
    if (reset <= (this.at(agent, now)?.until ?? -1)) return;
    const { since = now, tries = 0, kind: kindBefore } = this.#outages.get(key) ?? {};
    const next = now + this.pauseMs(tries);
    if (reset > next) {
      this.#outages.set(key, { kind, cause, until: reset, since: reset, tries: 0 });
      return;
    }
    const isHopeless = kind === "login" || kind === "start"
      ? kind === kindBefore
      : kind === "unknown" && !this.#unfinished.has(key);
    const isOverdue = now - since >= this.settings.outageTimeout * 1000;
    const until = isHopeless || isOverdue ? Infinity : next;
    this.#outages.set(key, { kind, cause, until, since, tries: tries + 1 });
  }

  /** The pause that follows so many earlier ones. */
  pauseMs(earlier: number): number {
    const { backoff } = this.settings;
    return 1000 * Math.min(backoff * GROWTH ** earlier, Math.max(backoff, LONGEST_PAUSE_SECONDS));
  }
}

/** A limit may hold for one model only. */
function keyOf(agent: Agent): string {
  return `${agent.kind === "preset" ? agent.name : agent.command}\n${agent.model ?? ""}`;
}
