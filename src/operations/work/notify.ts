/** Tells the user's `notify` command what a run has to say. Its failure stops nothing. */
import { ProcessTrees } from "../../process/process_trees.ts";
import { runProcess } from "../../process/run_process.ts";
import { readingIfWhole } from "../../project/read.ts";
import type { Need } from "../../runner/attention/need.ts";
import { needsYou } from "../../runner/attention/needs_you.ts";
import type { RunnerOptions } from "../../runner/runner.ts";
import { type Job, type Wait, waitText } from "../../runner/state/job.ts";
import { failureOf } from "../../runner/task/task.ts";
import { NEED_LABELS, plainLine } from "../needs_text.ts";
import { type Report, tallyText } from "./report.ts";
import { asMarkdown, needMarkdown, reportMarkdown } from "./report_markdown.ts";

/** `text` is one plain line, and `markdown` is fit for a chat. */
type Notice =
  & { text: string; markdown: string }
  & (
    | { event: "needsYou"; need: Need }
    | { event: "paused"; id: string; wait: Wait }
    | { event: "ended"; report: Report }
  );

const TIMEOUT_MS = 30_000;
/** A shorter pause is over before anyone could act on it. */
const NOTABLE_PAUSE_MS = 60_000;

export class Notifier {
  /** How the command last failed, if it has. */
  failure: string | undefined;
  #known = new Set<string>();
  #pausedUntil = 0;
  #isLookDue = false;
  #hasHung = false;
  #queue: Promise<void> = Promise.resolve();

  private constructor(private readonly command: string, private readonly run: RunnerOptions) {}

  /** What needs a person when the run starts is no news. */
  static async start(command: string, run: RunnerOptions): Promise<Notifier> {
    const notifier = new Notifier(command, run);
    await notifier.#newNeeds();
    return notifier;
  }

  /** Hears that something has happened in the run, and never holds it up. */
  hear(running: readonly Job[]): void {
    for (const { id, wait } of running) if (wait) this.#tellOfPause(id, wait);
    if (this.#isLookDue) return;
    this.#isLookDue = true;
    this.#inTurn(async () => {
      this.#isLookDue = false;
      for (const need of await this.#newNeeds()) await this.#send(needNotice(need));
    });
  }

  async end(report: Report): Promise<void> {
    const { jobs, usage, needsYou: { length }, stoppedBecause } = report;
    const text = [
      `The run has ended${stoppedBecause ? `, because ${plainLine(stoppedBecause)}` : ""}`,
      tallyText(jobs, usage),
      length > 0 && `${length} ${length > 1 ? "need" : "needs"} you`,
    ].filter(Boolean).join(" · ");
    this.hear([]);
    this.#inTurn(() =>
      this.#send({ event: "ended", text, markdown: reportMarkdown(report), report })
    );
    await this.#queue;
  }

  /** Jobs that wait for one limit make one notice. */
  #tellOfPause(id: string, wait: Wait): void {
    const until = Date.parse(wait.until);
    const isNotable = wait.kind === "limit" || until - Date.now() >= NOTABLE_PAUSE_MS;
    if (!isNotable || until <= this.#pausedUntil || Date.now() < this.#pausedUntil) return;
    this.#pausedUntil = until;
    const text = plainLine(`${id} ${waitText(wait, new Date())}`);
    this.#inTurn(() => this.#send({ event: "paused", text, markdown: asMarkdown(text), id, wait }));
  }

  async #newNeeds(): Promise<Need[]> {
    const { caller } = this.run;
    // A plan that cannot be read just now, as in the middle of a merge, is read at the next event.
    const reading = await readingIfWhole(caller);
    if (!reading) return [];
    const needs = await needsYou(reading, caller);
    const keyOf = ({ kind, id }: Need) => `${kind} ${id}`;
    const known = this.#known;
    this.#known = new Set(needs.map(keyOf));
    return needs.filter((need) => !known.has(keyOf(need)));
  }

  #inTurn(action: () => Promise<void>): void {
    this.#queue = this.#queue.then(action).catch((error) => {
      this.failure = `failed (${error.message})`;
    });
  }

  async #send(notice: Notice): Promise<void> {
    const { caller: { codeRoot }, folder } = this.run;
    // One that hangs would cost its whole time again for each notice.
    if (this.#hasHung && notice.event !== "ended") return;
    const trees = new ProcessTrees({ cwd: codeRoot, scratch: folder.path, env: {} });
    const result = await runProcess(trees, {
      command: this.command,
      stdin: `${JSON.stringify({ ...notice, root: codeRoot })}\n`,
      timeoutMs: TIMEOUT_MS,
      // The end of a run that was stopped is told too.
      signal: new AbortController().signal,
    }).finally(() => trees.close());
    this.#hasHung ||= !!result.stopped;
    this.failure = failureOf(result) ?? this.failure;
  }
}

function needNotice(need: Need): Notice {
  const { kind, id, title, reason } = need;
  const text = plainLine(`${NEED_LABELS[kind]}: ${id ? `${id} ${title} · ` : ""}${reason}`);
  return { event: "needsYou", text, markdown: needMarkdown(need), need };
}
