/** Runs the checks of one runner, and tells a chance failure from one that counts. */
import { someOf } from "../../base/words.ts";
import type { Trial } from "../../proof/evidence.ts";
import type { Prover } from "../../proof/prover.ts";
import { Throttle } from "../../proof/throttle.ts";
import type { TrialRequest } from "../../proof/trials.ts";

export interface CheckRun extends Trial {
  wasBeside: boolean;
}

const NAMES_SHOWN = 3;

export class Checker {
  readonly #throttle: Throttle;
  /** Of the runs that had others beside them: those that passed, and those that did so only alone. */
  readonly #beside = { passed: 0, passedOnlyAlone: 0 };

  constructor(
    readonly prover: Prover,
    limit: number | undefined,
    private readonly announce: (text: string) => void,
  ) {
    this.#throttle = new Throttle(limit);
  }

  /** A tree's first run is remembered, unless it is to run `afresh`, or `alone` once more. */
  async run(request: TrialRequest, how?: "afresh" | "alone"): Promise<CheckRun> {
    let wasBeside = false;
    const schedule: TrialRequest["schedule"] = async (action) => {
      const admission = { isAlone: how === "alone", signal: request.signal };
      const result = await this.#throttle.run(action, admission);
      wasBeside = result.wasBeside;
      return result.value;
    };
    const trial = await this.prover.trials.of({ ...request, schedule }, { isAfresh: !!how });
    if (wasBeside && trial.failures.length === 0) this.#beside.passed++;
    return { ...trial, wasBeside };
  }

  /** Takes a run that failed, though the same tree has now passed alone. Gives what is flaky. */
  explain({ failures, trouble, wasBeside }: CheckRun): string[] {
    const tally = this.#beside;
    if (wasBeside) tally.passedOnlyAlone++;
    const isPattern = tally.passedOnlyAlone >= Math.max(2, tally.passed / 2);
    if (!wasBeside || !(isPattern || trouble)) {
      return failures.flatMap(({ step, tests }) => tests?.length ? tests : step);
    }
    if (this.#throttle.limit !== 1) {
      this.#throttle.limit = 1;
      const steps = someOf(failures.map(({ step }) => step), NAMES_SHOWN);
      this.announce(
        `${steps} fails only beside other runs${
          trouble ? `, since ${trouble}` : ""
        }, so checks now ` +
          "run one at a time. Tests can keep apart by $PORT and $STEPWELL_SLOT.",
      );
    }
    return [];
  }
}
