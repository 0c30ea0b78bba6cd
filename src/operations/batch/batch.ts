import { usageError } from "../../base/error.ts";
import { plural } from "../../base/words.ts";
import { readInput } from "../../host/read_input.ts";
import { checkNamer } from "../../project/check_steps.ts";
import { runClaimWrite } from "../claims/claim_write.ts";
import { defineOperation } from "../operation.ts";
import { anyObject, list, optional, text } from "../params.ts";
import { commitFlags, locale, offline, proofParams, writeParams } from "../plan_params.ts";
import { idSpeller } from "../spelled_ids.ts";
import { writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { BATCH_STEPS, checkOperations, parseOperations } from "./input.ts";
import { type BatchOutcome, BatchRun } from "./run.ts";

/** Many operations as one write. */
type BatchResult = WriteResult<{
  /** One for each operation, in order. */
  results: BatchOutcome[];
  /** The ID that each `ref` stands for. */
  refs: Record<string, string>;
}>;

const OUTCOMES_SHOWN = 10;

export const operation = defineOperation({
  summary: "Make many changes with one preview and one undo: all, or none.",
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
    const file = context.mayReadInputFiles ? input.file : undefined;
    const operations = file
      ? parseOperations(await readInput(file, context.cwd))
      : input.operations;
    if (!operations) {
      throw context.namesInputsAs === "flags"
        ? usageError("missing --file", "Give a file of operations, or - for stdin.")
        : usageError("missing operations", "Give a list of objects, each with an op.");
    }
    const spell = idSpeller(context.planRoot);
    const requests = await Promise.all(
      checkOperations(operations).map(async (request) => (
        { ...request, input: await spell(BATCH_STEPS[request.op]!.params, request.input) }
      )),
    );
    const isAnonymous = !requests.some(({ op }) => ["claim", "release", "note"].includes(op));
    // A file may come from anywhere, so no command in it becomes a step.
    const checks = requests.flatMap(({ input }) => input.check as string[] | undefined ?? []);
    const warnOfChecks = await checkNamer(checks, { ...context, mayDefineSteps: false });
    let run: BatchRun | undefined;
    return await runClaimWrite({ ...input, isAnonymous }, context, (workspace) => {
      warnOfChecks(workspace.revision);
      const { results, refs } = run = new BatchRun(requests, workspace);
      return {
        facts: { results, refs: Object.fromEntries(refs) },
        summary: `batch of ${plural(results.length, "operation")}`,
        outcomes: outcomesOf(results),
        subjects: results.filter(({ op }) => op !== "claim" && op !== "release")
          .flatMap(({ id, steps }) => id ?? steps ?? []),
      };
    }).catch((error) => Promise.reject(run?.blameLink(error) ?? error));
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
