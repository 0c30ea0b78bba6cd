/** Mends what validation reports, where there is one obvious remedy. */
import { StepwellError } from "../../base/error.ts";
import { groupBy } from "../../base/groups.ts";
import { Revision } from "../edit/revision.ts";
import type { Plan } from "../plan.ts";
import { type Code, CODES, type Mend, type Problem, type Repairs } from "../validate/codes.ts";
import { validate } from "../validate/validate.ts";
import { Remedies, type RepairOptions } from "./remedies.ts";

/** In the order of work: an item gets an ID of its own before it is archived under it. */
const REMEDIES = {
  ID_DUPLICATE: "renumber",
  ID_REUSED: "renumber",
  EMPTY_MARKER_STALE: "dropPlaceholder",
  ARCHIVE_WITHOUT_INDEX: "rebuildIndexLine",
  NOT_ARCHIVED: "archive",
  SCOPE_ROW_MISSING: "addScopeEntry",
  WIP_WITHOUT_PLAN: "planRunningStep",
} as const satisfies Partial<Record<Code, keyof Remedies>>;

/** The warnings that mean that an ID leads to the wrong item, or to none. */
const MISLEADING: readonly Code[] = ["ID_REUSED", "DEP_UNKNOWN"];

export function repairPlan(revision: Revision, options: RepairOptions): Repairs {
  const { findings, warnings } = validate(revision.plan);
  const problems = [...findings, ...warnings];
  const mendable = Object.keys(REMEDIES).flatMap((code) => problems.filter((p) => p.code === code));
  const reasons = new Map<Problem, string>();

  // A remedy that fails may have made half of its edits, so they are all tried on a copy first.
  let failures: number;
  do {
    failures = reasons.size;
    mend(new Revision(revision.plan, { now: revision.now }), { mendable, reasons, options });
  } while (reasons.size > failures);

  const actions = mend(revision, { mendable, reasons, options });
  const hopeless = findings.filter(({ code }) => !(code in REMEDIES));
  const skipped = [...reasons.keys(), ...hopeless].map((problem) => {
    const reason = reasons.get(problem) ?? `${problem.message}. ${CODES[problem.code].hint}`;
    return { code: problem.code, file: problem.file, reason };
  });
  return { actions, skipped };
}

/** Applies each remedy that has no reason against it, and adds the reason of any that fails. */
function mend(
  revision: Revision,
  { mendable, reasons, options }: {
    mendable: readonly Problem[];
    reasons: Map<Problem, string>;
    options: RepairOptions;
  },
): Mend[] {
  const remedies = new Remedies(revision, options);
  return mendable.filter((problem) => !reasons.has(problem)).flatMap((problem) => {
    try {
      const description = remedies[REMEDIES[problem.code as keyof typeof REMEDIES]](problem);
      return { code: problem.code, file: problem.file, target: problem.subject, description };
    } catch (error) {
      if (!(error instanceof StepwellError)) throw error;
      reasons.set(problem, `${problem.message}, and ${error.message}. ${error.hint}`.trim());
      return [];
    }
  });
}

/** A fault that `after` has more often than `before`. A repair that leaves one is not written. */
export function newFault(before: Plan, after: Plan): Problem | undefined {
  const faultsOf = (plan: Plan) => {
    const { findings, warnings } = validate(plan);
    return findings.concat(warnings.filter(({ code }) => MISLEADING.includes(code)));
  };
  // By count, since a finding about H1 is about H2 once the item is renumbered.
  const known = groupBy(faultsOf(before), ({ code }) => code);
  return faultsOf(after).find(({ code }) => !known.get(code)?.pop());
}
