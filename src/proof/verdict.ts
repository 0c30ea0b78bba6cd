/**
 * Asks the questions of a proof, and gives its verdict. It runs nothing itself: the `Lab` does.
 * When in doubt the verdict is lower, and says why.
 *
 * A failure that cannot be traced to a test of the change must come twice. So only two kinds of
 * flake can raise a verdict: one in the change's own tests, and one that strikes twice in a row.
 */
import { basename } from "pathe";
import { quote } from "../base/error.ts";
import { plural } from "../base/words.ts";
import type { TestResult } from "../pipeline/results/test_result.ts";
import type { ProofVerdict } from "../plan/item/ending.ts";
import type { Change, Variant } from "./change.ts";
import { ONLY_CHECKED, type StepFailure, type Trial } from "./evidence.ts";
import {
  among,
  apartFrom,
  failedIn,
  isWholeFile,
  passedIn,
  skippedIn,
  vanishedFailures,
} from "./test_lists.ts";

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
  /** The work's own tree fails in a workspace. */
  failsInWorkspace?: boolean;
}

/** A judgement that takes the first run at its word. */
interface Finding extends Judgement {
  /** It holds only if the work passes in a workspace, as it did in its first run. */
  needsControl?: boolean;
  /** The old tests that were harmed, as an older tree showed them. */
  harmed?: TestResult[];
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
  const runs = new Runs(lab);
  const finding = await new Inquiry(change, first, runs).find();
  if (first.place === "exact" || !(finding.needsControl || first.mayHaveChanged)) {
    return judgementOf(finding);
  }
  const control = await runs.untilTwice("work", ({ failures }) => failures.length === 0);
  if (control.failures.length === 0) {
    return judgementOf(await new Inquiry(change, { trial: control, place: "exact" }, runs).find());
  }
  return { ...withoutControl(change, finding, control), failsInWorkspace: true };
}

/** A workspace in which the work itself fails can prove nothing, but it may still show harm. */
function withoutControl(change: Change, finding: Finding, control: Trial): Judgement {
  if (change.edits.length > 0) return altered(change.edits);
  const faresAlike = (test: TestResult) =>
    among([test], control.tests?.filter(({ status }) => status === test.status)).length > 0;
  if (finding.harmed?.some((test) => !faresAlike(test))) return judgementOf(finding);
  const lacks = [control.trouble ?? whyFailed(control), ...control.notes];
  return {
    verdict: "passed",
    basis: "it could not be proven, since its own tree fails in a workspace",
    advice: `There, ${lacks.join("; ")}. A workspace has only what git records, and your ` +
      "packages. Name what else it needs under `copy` or `setup` in .stepwell/work.yaml.",
  };
}

/** Remembers the runs in their order, so that a second inquiry repeats none. */
class Runs {
  readonly #made = new Map<Variant | Trial, Trial>();

  constructor(private readonly lab: Lab) {}

  async of(variant: Variant): Promise<Trial> {
    if (!this.#made.has(variant)) this.#made.set(variant, await this.lab.run(variant));
    return this.#made.get(variant)!;
  }

  async after(trial: Trial, variant: Variant): Promise<Trial> {
    if (!this.#made.has(trial)) this.#made.set(trial, await this.lab.runAgain(variant));
    return this.#made.get(trial)!;
  }

  async untilTwice(variant: Variant, isSettled: (trial: Trial) => boolean): Promise<Trial> {
    const trial = await this.of(variant);
    return isSettled(trial) ? trial : await this.after(trial, variant);
  }

  undisturbed(variant: Variant): Promise<Trial> {
    return this.untilTwice(variant, ({ trouble }) => !trouble);
  }
}

class Inquiry {
  readonly #work: Trial;

  constructor(
    private readonly change: Change,
    private readonly first: FirstRun,
    private readonly runs: Runs,
  ) {
    this.#work = first.trial;
  }

  async find(): Promise<Finding> {
    const { change: { differs, bringsFirstTests, edits }, first, runs } = this;
    if (!differs.oldTests && !differs.noCode) return passed("nothing was changed");

    const old = differs.oldTests && !bringsFirstTests
      ? await runs.untilTwice("oldTests", (trial) => this.#holdsOld(trial))
      : undefined;
    if (old && !this.#holdsOld(old)) return this.#brokenOld(old);

    // Code can hide a test too, so what ran without the change counts as well.
    const without = differs.noCode ? await runs.undisturbed("noCode") : undefined;
    const base = without && await this.#baseBehind(without);
    const harm = this.#harmIn([old, without, base].filter((trial) => !!trial), base);
    if (harm) return harm;
    if (edits.length > 0 && !(old && passedIn(old).length > 0)) return altered(edits);
    if (base?.trouble) return passed(`the old tests could not be counted, since ${base.trouble}`);

    const notice = without ? await this.#noticeIn(without, old) : onlyTests();
    // A failure in a workspace means something only if the checks can pass in one.
    const isUntried = !old || old.failures.length > 0;
    const needsControl = notice.verdict === "proven"
      ? notice.needsControl || first.mayOweToPlace || isUntried
      : first.mayOweToPlace && !differs.oldTests;
    const oldRun = differs.oldTests ? old : without;
    return { ...notice, basis: notice.basis + holding(oldRun), needsControl };
  }

  /** A check may name the new test, and then cannot pass without it. */
  #holdsOld(trial: Trial): boolean {
    const lacksNewTest = this.change.onlyAddsTests && !trial.trouble &&
      among(failedIn(trial), this.#work.tests).length === 0 &&
      complaintsIn(trial, ({ details }) => details.join("\n")).every(this.#namesTest);
    return holds(trial) || lacksNewTest;
  }

  #brokenOld(old: Trial): Finding {
    const harmed = failedIn(old);
    const how = old.trouble
      ? `the old tests cannot run (${old.trouble})`
      : harmed.length > 0
      ? `${named(harmed)} ${harmed.length > 1 ? "fail" : "fails"}`
      : `with the old tests, ${whyFailed(old)}`;
    const files = this.change.tests.slice(0, NAMES_SHOWN).join(", ");
    return { ...altered([`${how} without the change to ${files}`]), harmed, needsControl: true };
  }

  /** The base's own run, if what fails without the change does not show up in the work at all. */
  async #baseBehind(without: Trial): Promise<Trial | undefined> {
    if (without.trouble || vanishedFailures(without, this.#work).length === 0) return undefined;
    return this.change.differs.oldTests ? await this.runs.undisturbed("base") : without;
  }

  #harmIn(earlier: Trial[], base: Trial | undefined): Finding | undefined {
    const [passing, skipping] = [passedIn(this.#work), skippedIn(this.#work)];
    const lost = earlier.flatMap((trial) => [
      apartFrom(passedIn(trial), passing),
      among(apartFrom(failedIn(trial), passing), skipping),
    ]);
    if (base) lost.push(vanishedFailures(base, this.#work).filter((test) => !isWholeFile(test)));
    const tests = lost.find(({ length }) => length > 0);
    if (!tests) return undefined;
    const skipped = among(tests, skipping);
    const [harmed, fate] = skipped.length > 0 ? [skipped, "skipped"] : [tests, "gone"];
    const finding = `${named(harmed)} ${harmed.length > 1 ? "are" : "is"} ${fate}`;
    return { ...altered([finding]), harmed, needsControl: true };
  }

  async #noticeIn(without: Trial, old: Trial | undefined): Promise<Finding> {
    const { change, first } = this;
    const isCounted = !!this.#work.tests;
    if (holds(without)) {
      return passed(isCounted ? "no test fails without it" : "its checks pass without it too");
    }
    if (without.trouble) {
      return passed(`without it the checks fail only because ${without.trouble}`);
    }
    const byCheck = proven(`the check ${failureOf(without).step} fails without it`);
    const blamesTests = complaintsIn(without, ({ lastWords = "" }) => lastWords)
      .some(this.#namesTest);
    if (!isCounted) return blamesTests ? byCheck : await this.#confirmed(byCheck, without);

    const passing = passedIn(this.#work);
    const added = change.differs.oldTests ? apartFrom(passing, old && passedIn(old)) : [];
    const own = added.filter(({ file }) => !file || change.isChangedTest(file));
    const failing = among(failedIn(without), passing);
    if (failing.length > 0) {
      const fresh = among(failing, own);
      const noticing = fresh.length > 0 ? fresh : failing;
      const notice = proven(failWithout(noticing, fresh.length > 0 ? "new test" : "test"));
      // Where other tests fail too, all may have met another run, as in a database that they share.
      const isTraced = apartFrom(failing, fresh).every(change.isExtended);
      return isTraced ? notice : await this.#confirmed(notice, without, noticing);
    }

    // The tests may not even have loaded, as when they import what the change adds.
    const unloaded = apartFrom(passing, without.tests);
    const unloadedNew = among(unloaded, own).filter((test) => !change.isHollow(test));
    const noticing = unloadedNew.length > 0 ? unloadedNew : unloaded.filter(change.isExtended);
    if (noticing.length > 0) {
      const notice = proven(failWithout(noticing, unloadedNew.length > 0 ? "new test" : "test"));
      // Without a file, a test in the queue may be another item's.
      notice.needsControl = first.place === "queue" && noticing.some(({ file }) => !file);
      return blamesTests ? notice : await this.#confirmed(notice, without);
    }

    // No test of the change accounts for it, so the check must have failed before the work.
    const unnoticed = passed("no test that it passes fails without it");
    if (failedIn(without).length > 0 && unloaded.length === 0) return unnoticed;
    if (!change.differs.oldTests) return await this.#confirmed(byCheck, without);
    const base = await this.runs.undisturbed("base");
    return holds(base) || base.trouble ? unnoticed : byCheck;
  }

  async #confirmed(notice: Finding, without: Trial, tests?: TestResult[]): Promise<Finding> {
    const again = await this.runs.after(without, "noCode");
    const recurs = !holds(again) && !again.trouble &&
      (!tests || among(failedIn(again), tests).length > 0);
    return recurs ? notice : passed("without it the checks failed once, but not twice");
  }

  readonly #namesTest = (text: string): boolean => {
    const words = new Set(text.split(/[\s/\\:'"(),]+/));
    return this.change.tests.some((path) => words.has(basename(path)));
  };
}

/** Only the work itself must have a test to run. */
function holds({ failures }: Trial): boolean {
  return failures.every(({ isHarmless }) => isHarmless);
}

function failureOf({ failures }: Trial): StepFailure {
  return failures.find(({ isHarmless }) => !isHarmless) ?? failures[0]!;
}

/** What each failed test has said, or else each failed step. */
function complaintsIn(trial: Trial, ofStep: (failure: StepFailure) => string): string[] {
  const ofTests = failedIn(trial).map(({ file, name, message }) => `${file} ${name} ${message}`);
  return ofTests.length > 0 ? ofTests : trial.failures.map(ofStep);
}

function holding(old: Trial | undefined): string {
  const count = old ? passedIn(old).length : 0;
  return count > 0 ? `; ${plural(count, "old test")} ${count > 1 ? "hold" : "holds"}` : "";
}

function failWithout({ length }: TestResult[], noun: string): string {
  return `${plural(length, noun)} ${length > 1 ? "fail" : "fails"} without it`;
}

function named(tests: readonly TestResult[]): string {
  const names = tests.slice(0, NAMES_SHOWN).map(({ name }) => quote(name)).join(", ");
  const more = tests.length > NAMES_SHOWN ? ` and ${tests.length - NAMES_SHOWN} more` : "";
  return `the old test${tests.length > 1 ? "s" : ""} ${names}${more}`;
}

function whyFailed(trial: Trial): string {
  const { step, message } = failureOf(trial);
  return `the check ${step} ${message}`;
}

function judgementOf({ verdict, basis, advice }: Finding): Judgement {
  return { verdict, basis, advice };
}

function proven(basis: string): Finding {
  return { verdict: "proven", basis };
}

function passed(basis: string): Finding {
  return { verdict: "passed", basis, advice: ADD_A_TEST };
}

function onlyTests(): Finding {
  return { verdict: "passed", basis: "only tests were changed" };
}

function altered(findings: readonly string[]): Finding {
  const more = findings.length > NAMES_SHOWN ? `, and ${findings.length - NAMES_SHOWN} more` : "";
  const basis = findings.slice(0, NAMES_SHOWN).join(", and ") + more;
  return { verdict: "altered", basis, advice: UNDO_IT };
}
