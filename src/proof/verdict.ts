/**
 * Asks the questions of a proof, and gives its verdict. It runs nothing itself: the `Lab` does.
 * When in doubt the verdict is lower, and says why.
 */
import { quote } from "../base/error.ts";
import { groupBy } from "../base/group_by.ts";
import { plural } from "../base/words.ts";
import type { TestResult } from "../pipeline/results/test_result.ts";
import type { ProofVerdict } from "../plan/item/ending.ts";
import type { Change, Variant } from "./change.ts";
import { ONLY_CHECKED, type Trial } from "./evidence.ts";

export interface Lab {
  /** Runs the checks on that tree in a workspace, or gives the run that was made already. */
  run(variant: Variant): Promise<Trial>;
  /** Runs them once more, with nothing beside them. */
  runAgain(variant: Variant): Promise<Trial>;
}

/** The run in which the work has passed. */
export interface FirstRun {
  trial: Trial;
  /**
   * `exact`: in a workspace, on the work's tree. `folder`: in a person's folder. `queue`: in a
   * workspace, on top of other items' work.
   */
  place: "exact" | "folder" | "queue";
  /** Set if files that the work lacks, such as ignored ones, could be what makes a new test pass. */
  mayOweToPlace?: boolean;
  /** Set if files were written during the run, so that it may not have seen the work as it is. */
  mayHaveChanged?: boolean;
}

export interface Judgement {
  verdict: ProofVerdict;
  /** In a few words, what the verdict rests on. */
  basis: string;
  /** What would raise it. */
  advice?: string;
  /** It holds only if the work passes in a workspace, as it did in its first run. */
  needsControl?: boolean;
  /** The work's own tree fails in a workspace. */
  failsInWorkspace?: boolean;
}

const NAMES_SHOWN = 3;
const ADD_A_TEST = "A test that fails without the change would prove it.";
const UNDO_IT = "Put that back as it was.";

/** What can be said without a further run. */
export function judgeUnseen({ alterations, edits }: Change): Judgement {
  const [found] = [alterations, edits].filter(({ length }) => length > 0);
  return found ? altered(found) : {
    verdict: "passed",
    basis: ONLY_CHECKED,
    advice: "`stepwell done` also runs the old tests, and the new ones without the change.",
  };
}

export async function judge(change: Change, first: FirstRun, lab: Lab): Promise<Judgement> {
  if (change.alterations.length > 0) return altered(change.alterations);
  const judgement = await new Inquiry(change, first, lab).judge();
  if (first.place === "exact" || !(judgement.needsControl || first.mayHaveChanged)) {
    return judgement;
  }
  const control = await passedTwiceAtMost("work", lab);
  if (control.failures.length === 0) {
    return await new Inquiry(change, { trial: control, place: "exact" }, lab).judge();
  }
  // Where nothing can be run, an edit to an old test must not go unseen.
  if (change.edits.length > 0) return { ...altered(change.edits), failsInWorkspace: true };
  const lacks = [control.trouble ?? whyFailed(control), ...control.notes];
  return {
    verdict: "passed",
    basis: "it could not be proven, since its own tree fails in a workspace",
    advice: `There, ${lacks.join("; ")}. A workspace has only what git records, and your ` +
      "packages. Name what else it needs under `copy` or `setup` in .stepwell/work.yaml.",
    failsInWorkspace: true,
  };
}

class Inquiry {
  readonly #tests: TestResult[] | undefined;

  constructor(
    private readonly change: Change,
    private readonly first: FirstRun,
    private readonly lab: Lab,
  ) {
    this.#tests = first.trial.tests;
  }

  async judge(): Promise<Judgement> {
    const { change, first, lab } = this;
    if (!change.differs.oldTests && !change.differs.noCode) return passed("nothing was changed");
    const old = change.differs.oldTests ? await this.#oldRun() : first.trial;
    if ("verdict" in old) return old;
    const without = change.differs.noCode ? await lab.run("noCode") : undefined;
    const earlier = change.differs.oldTests ? old : without!;
    const harm = this.#harmTo(earlier, without);
    if (harm) return harm;

    const count = withStatus("passed", earlier.tests).length;
    const holding = count > 0
      ? `; ${plural(count, "old test")} ${count > 1 ? "hold" : "holds"}`
      : "";
    const notice = without
      ? await this.#noticeIn(without, old)
      : { verdict: "passed" as const, basis: "only tests were changed" };
    // A failure in a workspace means something only if the checks can pass in one.
    const isUntried = first.place === "folder" && (old === first.trial || old.failures.length > 0);
    const needsControl = notice.needsControl ||
      notice.verdict === "proven" && (first.mayOweToPlace || isUntried);
    return { ...notice, basis: notice.basis + holding, needsControl };
  }

  /** The run of the old tests on the new code, or the verdict if they do not hold. */
  async #oldRun(): Promise<Trial | Judgement> {
    const { change, lab } = this;
    if (!change.hadTests) return { failures: [], runs: [], notes: [], tests: this.#tests && [] };
    const once = await lab.run("oldTests");
    if (holds(once)) return once;
    const broken = (trial: Trial) => among(withStatus("failed", trial.tests), this.#tests);
    // A check may name the new test, and then cannot pass without it.
    if (change.onlyAddsTests && broken(once).length === 0 && !holds(await lab.run("base"))) {
      return once;
    }
    const twice = await lab.runAgain("oldTests");
    if (holds(twice)) return twice;
    if (twice.trouble && change.edits.length === 0) {
      const basis = `the old tests could not be run, since ${twice.trouble}`;
      return { verdict: "passed", basis, needsControl: true };
    }
    const failed = withStatus("failed", twice.tests);
    const how = failed.length > 0
      ? `${named("old test", failed)} ${failed.length > 1 ? "fail" : "fails"}`
      : `with the old tests, ${whyFailed(twice)}`;
    const files = change.tests.slice(0, NAMES_SHOWN).join(", ");
    return { ...altered([`${how} without the change to ${files}`]), needsControl: true };
  }

  /** Code can hide a test too, so what ran without the change counts as well. */
  #harmTo(earlier: Trial, without: Trial | undefined): Judgement | undefined {
    const now = this.#tests;
    if (!now && !earlier.tests) {
      return this.change.edits.length > 0 ? altered(this.change.edits) : undefined;
    }
    for (const trial of [earlier, without]) {
      const lost = apartFrom(withStatus("passed", trial?.tests), withStatus("passed", now));
      const skipped = among(lost, withStatus("skipped", now));
      const [tests, fate] = skipped.length > 0 ? [skipped, "skipped"] : [lost, "gone"];
      if (tests.length === 0) continue;
      const finding = `${named("old test", tests)} ${tests.length > 1 ? "are" : "is"} ${fate}`;
      return { ...altered([finding]), needsControl: true };
    }
    return undefined;
  }

  async #noticeIn(without: Trial, old: Trial): Promise<Judgement> {
    const { change, lab } = this;
    if (without.trouble) without = await lab.runAgain("noCode");
    if (holds(without)) {
      return passed(this.#tests ? "no test fails without it" : "its checks pass without it too");
    }
    if (without.trouble) {
      return passed(`without it the checks fail only because ${without.trouble}`);
    }
    if (!this.#tests) {
      const notice = proven(`the check ${without.failures[0]!.step} fails without it`);
      return this.#blamesTests(without) ? notice : await this.#confirmed(notice, "noCode");
    }

    const passing = withStatus("passed", this.#tests);
    const failed = withStatus("failed", without.tests);
    const added = apartFrom(passing, withStatus("passed", old.tests));
    const [failing, failingNew] = [among(failed, passing), among(failed, added)];
    if (failingNew.length > 0) {
      const notice = proven(failWithout(failingNew, "new test"));
      // Where old tests fail too, all may have met another run, as in a database that they share.
      return failing.length > failingNew.length
        ? await this.#confirmed(notice, "noCode", failingNew)
        : notice;
    }
    if (failing.length > 0) {
      return await this.#confirmed(proven(failWithout(failing, "test")), "noCode", failing);
    }

    // The tests may not even have loaded, as when they import what the change adds.
    const unloaded = apartFrom(change.differs.oldTests ? added : passing, without.tests ?? []);
    if (unloaded.length > 0) {
      const notice = proven(failWithout(unloaded, change.differs.oldTests ? "new test" : "test"));
      const isOwn = unloaded.every(({ file }) => file && change.isChangedTest(file));
      notice.needsControl = this.first.place === "queue" && !isOwn;
      return this.#blamesTests(without) ? notice : await this.#confirmed(notice, "noCode");
    }
    if (failed.length > 0 && !change.differs.oldTests) {
      return {
        ...altered([`${named("old test", failed)} failed, and no longer runs`]),
        needsControl: true,
      };
    }
    // No test that now passes accounts for it, so the check must have failed before the work.
    const notice = proven(`the check ${without.failures[0]!.step} fails without it`);
    const confirmed = failed.length === 0 && await this.#confirmed(notice, "base");
    return confirmed === notice ? notice : passed("no test that it passes fails without it");
  }

  /** A failure that cannot be traced to a new test may be a flake, and so must come twice. */
  async #confirmed(notice: Judgement, variant: Variant, tests?: TestResult[]): Promise<Judgement> {
    const again = await this.lab.runAgain(variant);
    const recurs = !holds(again) && !again.trouble &&
      (!tests || among(withStatus("failed", again.tests), tests).length > 0);
    return recurs ? notice : passed("without it the checks failed once, but not twice");
  }

  /** Whether the failure names a test file of the change: as its place, or in its last words. */
  #blamesTests({ failures, tests }: Trial): boolean {
    const failed = withStatus("failed", tests);
    const texts = failed.length > 0
      ? failed.map(({ file, name, message }) => `${file} ${name} ${message}`)
      : failures.map(({ lastWords = "" }) => lastWords);
    const names = this.change.tests.map((path) => path.slice(path.lastIndexOf("/") + 1));
    return texts.some((text) => text.split(/[\s/\\:'"()]+/).some((word) => names.includes(word)));
  }
}

async function passedTwiceAtMost(variant: Variant, lab: Lab): Promise<Trial> {
  const trial = await lab.run(variant);
  return trial.failures.length === 0 ? trial : await lab.runAgain(variant);
}

/** Only the work itself must have a test to run. */
function holds({ failures }: Trial): boolean {
  return failures.every(({ isHarmless }) => isHarmless);
}

/** Node reports a file without any test as one that has passed. */
function withStatus(status: TestResult["status"], tests: TestResult[] = []): TestResult[] {
  return tests.filter((test) =>
    test.status === status && (status !== "passed" || test.name !== test.file)
  );
}

/**
 * The tests that have no match among the others. A test may have moved to another file, and its
 * name may hold a number that differs in each run, such as a port.
 */
function apartFrom(tests: TestResult[], others: TestResult[]): TestResult[] {
  const keys = [
    ({ file, name }: TestResult) => `${file}\0${name}`,
    ({ name }: TestResult) => name.replace(/[\da-f-]{8,}|\d{4,}/gi, "#"),
  ];
  for (const keyOf of keys) {
    const unmatched = groupBy(others, keyOf);
    tests = tests.filter((test) => !unmatched.get(keyOf(test))?.pop());
    others = [...unmatched.values()].flat();
  }
  return tests;
}

function among(tests: TestResult[], others: TestResult[] = []): TestResult[] {
  const rest = new Set(apartFrom(tests, others));
  return tests.filter((test) => !rest.has(test));
}

function failWithout({ length }: TestResult[], noun: string): string {
  return `${plural(length, noun)} ${length > 1 ? "fail" : "fails"} without it`;
}

function named(noun: string, tests: readonly TestResult[]): string {
  const names = tests.slice(0, NAMES_SHOWN).map(({ name }) => quote(name)).join(", ");
  const more = tests.length > NAMES_SHOWN ? ` and ${tests.length - NAMES_SHOWN} more` : "";
  return `the ${noun}${tests.length > 1 ? "s" : ""} ${names}${more}`;
}

function whyFailed({ failures: [failure] }: Trial): string {
  return `the check ${failure!.step} ${failure!.message}`;
}

function proven(basis: string): Judgement {
  return { verdict: "proven", basis };
}

function passed(basis: string): Judgement {
  return { verdict: "passed", basis, advice: ADD_A_TEST };
}

function altered(findings: readonly string[]): Judgement {
  const more = findings.length > NAMES_SHOWN ? `, and ${findings.length - NAMES_SHOWN} more` : "";
  const basis = findings.slice(0, NAMES_SHOWN).join(", and ") + more;
  return { verdict: "altered", basis, advice: UNDO_IT };
}
