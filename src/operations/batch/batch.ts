import { usageError } from "../../base/error.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Elsewhere } from "../../plan/query/readiness.ts";
import { actorOf } from "../../project/actor.ts";
import { recordReleases, surveyClaims } from "../../project/claims.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { anyObject, list, optional, text } from "../params.ts";
import { commitFlags, locale, offline, proofParams, writeParams } from "../plan_params.ts";
import { plural } from "../style.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";
import { checkOperations, readOperations } from "./input.ts";
import { type BatchOutcome, BatchRun } from "./run.ts";

/** Many operations as one write. */
export type BatchResult = WriteResult<{
  /** One for each operation, in order. */
  results: BatchOutcome[];
  /** The ID that each `ref` stands for. */
  refs: Record<string, string>;
}>;

const OUTCOMES_SHOWN = 10;

export const operation = defineOperation({
  summary: "Make many changes with one preview and one undo: all of them, or none.",
  details: 'The file is a JSON array, {"operations": […]}, or JSON Lines. Each operation has an ' +
    "`op` (add, update, note, archive, remove, plan-phase, progress-update, claim or release) and the " +
    'parameters of that tool. After an add with "ref": "x", "$x" stands for the new ID.',
  examples: [
    "stepwell batch --file changes.json",
    "stepwell batch --file - --apply < changes.jsonl",
  ],
  effect: "destroy",
  positionals: ["file"],
  params: {
    file: optional(
      text("The file that lists the operations; - is stdin", { only: "cli", placeholder: "FILE" }),
    ),
    operations: optional(list(anyObject(
      "Each {op, ...that tool's parameters}. op: add, update, note, archive, remove, plan-phase, " +
        'progress-update, claim, release. After an add with ref: "x", "$x" is its ID',
      { only: "mcp" },
    ))),
    locale: { ...locale, only: "cli" as const },
    ...proofParams,
    offline: { ...offline, only: "cli" },
    ...writeParams,
    ...commitFlags,
  },

  async run(input, context): Promise<BatchResult> {
    const { planRoot, cwd } = context;
    const file = context.mayReadInputFiles ? input.file : undefined;
    const operations = file ? await readOperations(file, cwd) : input.operations;
    if (!operations) {
      throw context.namesInputsAs === "flags"
        ? usageError("missing --file", "Give a file of operations, or - for stdin.")
        : usageError("missing operations", "Give a list of objects, each with an op.");
    }
    const requests = checkOperations(operations);
    requirePlan(planRoot);
    const hasClaims = requests.some(({ op }) =>
      op === "claim" || op === "release" || op === "note"
    );
    // Finding out who calls starts git, which the other operations can do without.
    const actor = await actorOf(context, hasClaims ? input : { assignee: "nobody" });
    const { mayFillPlaceholders } = context;
    const survey = hasClaims ? await surveyClaims(context) : undefined;

    let run: BatchRun | undefined;
    let released: Item[] = [];
    const result = await runWrite(input, context, (revision, siblings) => {
      let known: Elsewhere | undefined;
      const elsewhere = () => known ??= survey!(revision.plan, siblings);
      released = [];
      const { results, refs } = run = new BatchRun(requests, {
        revision,
        elsewhere,
        released,
        actor,
        mayFillPlaceholders,
      });
      return {
        facts: { results, refs: Object.fromEntries(refs) },
        summary: `batch of ${plural(results.length, "operation")}`,
        outcomes: outcomesOf(results),
        subjects: results.filter(({ op }) => op !== "claim" && op !== "release")
          .flatMap(({ id, steps }) => id ?? steps ?? []),
      };
    }).catch((error) => Promise.reject(run?.blameLink(error) ?? error));
    if (result.applied) await recordReleases(planRoot, released);
    return result;
  },

  ...writeView,
});

function outcomesOf(results: readonly BatchOutcome[]): string[] {
  const more = results.length - OUTCOMES_SHOWN;
  return [
    `Applied ${plural(results.length, "operation")}`,
    ...results.slice(0, OUTCOMES_SHOWN).map(({ op, id, steps }) =>
      `${op} ${id ?? steps?.join(", ")}`
    ),
    ...more > 0 ? [`and ${more} more`] : [],
  ];
}
