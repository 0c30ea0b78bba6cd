/** Keeps the page in step with the files. */
import { batch, type Signal, signal } from "@preact/signals";
import type { ChangeEvent, Topic } from "../../protocol.ts";
import { authorizedFetch, linesOf } from "./api.ts";

const RETRY_MS = 1000;
/** Two missed heartbeats: what a sleeping laptop or a dropped tunnel leaves. */
const SILENCE_MS = 45_000;

export const connection = signal<"connecting" | "live" | "lost" | "unauthorized">("connecting");

/** Each counts up when what it stands for has to be read again. */
export const revisions: Record<Topic, Signal<number>> = {
  plan: signal(0),
  runs: signal(0),
  flow: signal(0),
  projects: signal(0),
  work: signal(0),
  commits: signal(0),
};

export function refresh(topics = Object.keys(revisions) as Topic[]): void {
  batch(() => topics.forEach((topic) => revisions[topic].value++));
}

/** A hidden tab lets go of its connection, since a browser allows only six for one server. */
export async function followChanges(): Promise<never> {
  while (true) {
    const leave = new AbortController();
    const { signal } = leave;
    document.addEventListener("visibilitychange", () => leave.abort(), { signal });
    if (document.hidden) await new Promise((resolve) => signal.onabort = resolve);
    else {
      const ending = await listen(leave).catch(() => "lost" as const);
      if (!signal.aborted) {
        connection.value = ending;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    leave.abort();
  }
}

async function listen(leave: AbortController): Promise<"lost" | "unauthorized"> {
  const response = await authorizedFetch("events", { signal: leave.signal });
  if (!response.ok) return response.status === 401 ? "unauthorized" : "lost";
  connection.value = "live";
  refresh();
  const events = linesOf<ChangeEvent>(response);
  while (true) {
    const silence = setTimeout(() => {
      connection.value = "lost";
      leave.abort();
    }, SILENCE_MS);
    const { done, value } = await events.next().finally(() => clearTimeout(silence));
    if (done) return "lost";
    refresh(value.topics);
    // The server watches the projects that it knew when the connection was made.
    if (value.topics.includes("projects")) leave.abort();
  }
}
