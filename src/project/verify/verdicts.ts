/** Gives each finished item the verdict that its branch earns, and holds that to its Expect. */
import type { Run } from "../../pipeline/records/runs.ts";
import type { Controls } from "../../pipeline/run/execute.ts";
import { type Citation, expectOf, isBelow } from "../../plan/item/ending.ts";
import type { Item } from "../../plan/item/item.ts";
import { recordedEnding } from "../../plan/item/landing.ts";
import { type Evidence, weigh } from "../../proof/evidence.ts";
import { Prover } from "../../proof/prover.ts";
import { trialOf } from "../../proof/trials.ts";
import type { Objection } from "./objections.ts";

export interface Checked {
  item: Item;
  /** The same item at the base. */
  earlier: Item | undefined;
  checks: string[];
  objections: Objection[];
  /** Absent if it has no check, or one fails. */
  citation?: Citation;
}

interface Branch {
  root: string;
  base: string;
  /** A commit of the files on which the checks ran. */
  snapshot: string;
  runs: readonly Run[];
  /** Whether the plan is its own and not the team's, so that it can write there what it likes. */
  hasPlan: boolean;
}

/** Also gives what a reviewer should know of the verdicts that were accepted. */
export async function withVerdicts<T extends Checked>(
  items: readonly T[],
  { root, base, snapshot, runs, hasPlan }: Branch,
  controls: Controls,
): Promise<{ items: T[]; remarks: string[] }> {
  const prover = new Prover(root);
  const known = new Map<string, Evidence>();
  const lowestFor = ({ item, earlier }: Checked): Citation["verdict"] => {
    const claimed = recordedEnding(item).isApproved ? "altered" : expectOf(item) ?? "passed";
    const isOwnGrant = claimed === "altered" && hasPlan &&
      !(earlier && expectOf(earlier) === "altered");
    return isOwnGrant ? "passed" : claimed;
  };
  // The branch is judged as a whole, so what one item may alter shows in the verdict of each.
  const mayAlter = items.some((one) => lowestFor(one) === "altered");
  const result = { items: [] as T[], remarks: [] as string[] };
  for (const one of items) {
    const { item, checks: steps, objections } = one;
    if (steps.length === 0 || objections.some(({ code }) => code === "CHECK_FAILED")) {
      result.items.push(one);
      continue;
    }
    const work = { base, commit: snapshot, steps };
    const evidence = known.get(steps.join()) ??
      (await prover.judgeFolder(work, trialOf({ root, runs }, steps), controls)).evidence;
    known.set(steps.join(), evidence);
    const citation = items.length > 1
      ? noHigherThanRecorded(evidence.citation!, item)
      : evidence.citation!;
    const { verdict, basis } = citation;
    const expect = mayAlter && verdict === "altered" ? verdict : lowestFor(one);
    const isEnough = "grounds" in
      weigh({ ...evidence, citation }, { checks: steps, dropped: [], expect });
    const isTold = verdict === "altered" && objections.some(({ code }) => code === "STEP_CHANGED");
    const message = `its verdict is ${verdict}${
      expect === "proven" ? ", and it must be proven" : ""
    }: ${basis}`;
    const objection: Objection = {
      code: verdict === "altered" ? "ALTERED" : "NOT_PROVEN",
      message,
    };
    if (isEnough && verdict !== "proven" && !isTold) result.remarks.push(`${item.id}: ${message}`);
    result.items.push({
      ...one,
      citation,
      objections: isEnough || isTold ? objections : [...objections, objection],
    });
  }
  return result;
}

/** Among several items, the test that notices the branch may be another one's. */
function noHigherThanRecorded(citation: Citation, item: Item): Citation {
  const { proof } = recordedEnding(item);
  const isOwn = proof && !isBelow(proof.verdict, "proven");
  if (citation.verdict !== "proven" || isOwn) return citation;
  return {
    ...citation,
    verdict: "passed",
    basis: "a test notices the branch, but none is known to notice this item",
  };
}
