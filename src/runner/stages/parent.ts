/** A parent is ready once its parts have landed. Its work is theirs, so it needs no agent. */
import { plural } from "../../base/words.ts";
import type { Item } from "../../plan/item/item.ts";
import { ended, type Outcome } from "../state/machine.ts";
import { JobProof } from "../task/proof.ts";
import type { Task } from "../task/task.ts";

const LANDED = "its parts have landed";

/** Finishes it if its checks pass and its criteria are met, and otherwise leaves it to a person. */
export async function judgeParent(task: Task, item: Item): Promise<Outcome> {
  await using proof = await JobProof.of(task, item);
  const outcome = await proof.alone();
  if (outcome.type === "failed") {
    // With a person's answer, an agent takes it from here.
    task.update({ setback: outcome.setback });
    return ended("blocked", `${LANDED}, but ${outcome.setback.cause}`);
  }
  if (outcome.type !== "proven") return outcome;
  const { citation } = outcome.evidence;
  const evidence = {
    ...outcome.evidence,
    citation: citation && { ...citation, basis: `${LANDED}, and its checks pass` },
  };
  const { landsOn } = task.job;
  // It has no code to propose.
  task.update({ evidence, isOnlyParts: true, setback: undefined, landsOn: "trunk" });
  const open = item.criteria.filter(({ done }) => !done);
  if (open.length > 0) {
    const others = open.length > 1 ? ` and ${plural(open.length - 1, "other")}` : "";
    return ended("parked", `${LANDED}, but nobody has ticked "${open[0]!.text}"${others}`);
  }
  return landsOn === "branch" ? ended("parked", LANDED) : { type: "queued" };
}
