/** Knows whether the trunk passes its own checks, so that no item is blamed for a fault of the trunk. */
import { quote } from "../../base/error.ts";
import { someOf } from "../../base/words.ts";
import type { Trunk } from "../../landing/trunk.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Caller } from "../../project/caller.ts";
import { definitionsAt } from "../../proof/changed_checks.ts";
import type { StepFailure } from "../../proof/evidence.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { RedTrunk, WorkFolder } from "../state/work_folder.ts";
import type { Checker } from "./checker.ts";

/** So many items that fail alike, one after the other, have a common cause. */
const STREAK = 3;
const NAMES_SHOWN = 5;

interface Surroundings {
  caller: Caller;
  folder: WorkFolder;
  checker: Checker;
  announce(text: string): void;
  halt(reason: string): void;
}

export class TrunkHealth implements AsyncDisposable {
  #red: RedTrunk | undefined;
  /** Whether an item has had its try at the red check, and failed as the trunk does. */
  #hasBeenTried = false;
  #streak = { signature: "", ids: new Set<string>() };
  #examined: string | undefined;
  #examination: Promise<unknown> = Promise.resolve();
  readonly #end = new AbortController();

  constructor(private readonly around: Surroundings) {}

  /** Why the run cannot go on, once an item has tried in vain. */
  get complaint(): string | undefined {
    return this.#red && this.#hasBeenTried ? describeRedTrunk(this.#red) : undefined;
  }

  /** Starts the checks that the items share, when the run begins and when a red trunk has moved. */
  examine(commit: string, items: Iterable<Item>): void {
    if (this.#examined && (!this.#red || this.#examined === commit)) return;
    this.#examined = commit;
    const { signal } = this.#end;
    this.#examination = this.#examination.then(async () => {
      const { required } = await definitionsAt(this.around.folder.repository, commit);
      await this.#failuresAt(commit, { steps: sharedChecks(items, required), signal });
    }).catch(() => {
      // An item that fails has the trunk examined again, and then hears of the error.
    });
  }

  /** While a check is red, one item at a time may try it, until one has failed as the trunk does. */
  holdsBack(checks: readonly string[], { isBusy }: { isBusy: boolean }): boolean {
    return !!this.#red && checks.includes(this.#red.step) && (this.#hasBeenTried || isBusy);
  }

  noteLanding(steps: readonly string[]): void {
    this.#streak = { signature: "", ids: new Set() };
    const { step } = this.#red ?? this.around.folder.redTrunk() ?? {};
    if (step && steps.includes(step)) this.#record(undefined);
  }

  /** Why these failures are not the item's own, if they are not. */
  async excuseFor(
    failures: readonly StepFailure[],
    { id, trunk, signal }: { id: string; trunk: Trunk; signal: AbortSignal },
  ): Promise<string | undefined> {
    const { caller, folder, halt } = this.around;
    const [commit, plan] = await Promise.all([trunk.tip(), loadPlan(caller.planRoot)]);
    const { required } = await definitionsAt(folder.repository, commit);
    // An item's own check may be meant to fail before its work is done.
    const items = [
      ...plan.items.values(),
      ...Array.from(plan.archived.values(), ({ value }) => value),
    ];
    const shared = sharedChecks(items, required);
    const steps = failures.map(({ step }) => step);
    if (steps.every((step) => shared.includes(step))) {
      // It runs afresh, since what the checks rest on, such as a database, may have gone meanwhile.
      const onTrunk = await this.#failuresAt(commit, { steps, signal, how: "afresh" });
      if (failures.every((failure) => onTrunk.some((other) => isAlike(failure, other)))) {
        this.#hasBeenTried = true;
        return describeRedTrunk(this.#red!);
      }
    }
    const [{ step, tests, lastWords }] = failures as [StepFailure];
    const sign = tests?.length ? someOf(tests, NAMES_SHOWN) : lastWords?.trim();
    if (!sign) return undefined;
    const signature = `${step} ${sign}`;
    const ids = (signature === this.#streak.signature ? this.#streak.ids : new Set<string>()).add(
      id,
    );
    this.#streak = { signature, ids };
    if (ids.size < STREAK) return undefined;
    const reason = `${[...ids].join(", ")} fail the check ${quote(step)} alike: ${
      sign.split("\n").at(-1)
    }`;
    halt(reason);
    return reason;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#end.abort();
    await this.#examination;
  }

  async #failuresAt(
    commit: string,
    { steps: asked, signal, how }: {
      steps: readonly string[];
      signal: AbortSignal;
      how?: "afresh";
    },
  ): Promise<StepFailure[]> {
    const { checker, folder, caller } = this.around;
    const pipeline = await definitionsAt(folder.repository, commit);
    const steps = asked.filter((name) => pipeline.steps.some((step) => step.name === name));
    if (steps.length === 0) return [];
    const request = { commit, pipeline, steps, signal };
    // A project may have no test yet, and that is for its first item to change.
    const counts = ({ isHarmless }: StepFailure) => !isHarmless;
    let run = await checker.run(request, how);
    if (run.failures.some(counts)) run = await checker.run(request, "alone");
    const failures = run.failures.filter(counts);
    const [first] = failures;
    const { step } = this.#red ?? folder.redTrunk() ?? {};
    if (first) {
      const { step, tests = [], lastWords, message } = first;
      // It may be the workspace that is at fault, and not the trunk.
      const cause = [lastWords?.trim().split("\n").at(-1) || message, ...run.notes].join("; ");
      this.#record({ commit, step, tests, cause, at: caller.now().toISOString() });
    } else if (step && steps.includes(step)) this.#record(undefined);
    return failures;
  }

  #record(red: RedTrunk | undefined): void {
    if (red && !this.#red) this.around.announce(describeRedTrunk(red));
    if (!red) this.#hasBeenTried = false;
    this.#red = red;
    this.around.folder.recordRedTrunk(red);
  }
}

export function describeRedTrunk({ commit, step, tests, cause }: RedTrunk): string {
  const what = tests.length > 0 ? someOf(tests.map((name) => quote(name)), NAMES_SHOWN) : cause;
  return `the trunk is red: the check ${quote(step)} fails on ${
    commit.slice(0, 7)
  } itself (${what})`;
}

function sharedChecks(items: Iterable<Item>, required: readonly string[]): string[] {
  const [seen, shared] = [new Set<string>(), new Set(required)];
  for (const { checks } of items) {
    for (const step of checks) (seen.has(step) ? shared : seen).add(step);
  }
  return [...shared];
}

/** With fewer or other tests failing than on the trunk, the agent has had a hand in it. */
function isAlike(one: StepFailure, other: StepFailure): boolean {
  return one.step === other.step &&
    String(one.tests?.toSorted() ?? "") === String(other.tests?.toSorted() ?? "");
}
