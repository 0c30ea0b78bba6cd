/** Data from the server that reads itself again when the files change. */
import { effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { StepwellError } from "../../../base/error.ts";
import type { Topic } from "../../protocol.ts";
import { asFailure, call, type Command, hasCode, type Result, type WebInput } from "./api.ts";
import { connection, revisions } from "./live.ts";
import { projectId } from "./route.ts";

/** Empty while it loads for the first time. A failure keeps the last data. */
export interface Loaded<T> {
  data?: T;
  error?: StepwellError;
}

const POLL_MS = 5000;

/** Fills `target` now and when a cause counts up, one request at a time. Gives a way to stop. */
export function keepLoaded<T>(
  target: Signal<Loaded<T>>,
  causes: readonly Signal<number>[],
  load: () => Promise<T>,
): () => void {
  let [isBusy, isStale, isStopped] = [false, false, false];
  const update = async () => {
    isStale = true;
    if (isBusy) return;
    for (isBusy = true; isStale && !isStopped;) {
      isStale = false;
      const next = await load().then((data) => ({ data }), (error) => (
        { ...target.peek(), error: hasCode(error, "OFFLINE") ? undefined : asFailure(error) }
      ));
      if (!isStopped) target.value = next;
    }
    isBusy = false;
  };
  const stop = effect(() => {
    for (const cause of causes) cause.value;
    // Reading waits for the connection, so that no change falls between the two.
    if (connection.peek() === "live") queueMicrotask(update);
  });
  return () => {
    isStopped = true;
    stop();
  };
}

/** What `load` gives for the key of the moment, such as a project. Without one nothing is asked. */
export function loadedFor<T>(
  key: ReadonlySignal<string | undefined>,
  causes: readonly Signal<number>[],
  load: (key: string) => Promise<T>,
): ReadonlySignal<Loaded<T>> {
  const loaded = signal<Loaded<T>>({});
  effect(() => {
    const { value } = key;
    loaded.value = {};
    return value ? keepLoaded(loaded, causes, () => load(value)) : undefined;
  });
  return loaded;
}

/** A cause for what can change without an event. */
export function polling(isWanted = (): unknown => !document.hidden, ms = POLL_MS): Signal<number> {
  const ticks = signal(0);
  setInterval(() => isWanted() && ticks.value++, ms);
  return ticks;
}

/** The live result of a reading operation. */
export function useQuery<C extends Command>(
  command: C,
  input: WebInput<C>,
  topic: Topic | Topic[] = "plan",
): Loaded<Result<C>> {
  const project = projectId.value;
  const key = JSON.stringify([command, input, project]);
  return useLive(key, topic, () => call(command, input, { project }));
}

/** What `load` gives, kept up to date. It starts afresh when `key` changes. */
export function useLive<T>(key: string, topic: Topic | Topic[], load: () => Promise<T>): Loaded<T> {
  const loaded = useMemo(() => signal<Loaded<T>>({}), [key]);
  const causes = [topic].flat().map((name) => revisions[name]);
  useLayoutEffect(() => keepLoaded(loaded, causes, load), [key]);
  return loaded.value;
}
