import { StepwellError } from "../../base/error.ts";
import { tokenCost } from "../../base/tokens.ts";
import { Blobs } from "../../pipeline/records/blobs.ts";
import { outputOf } from "../../pipeline/records/outputs.ts";
import { loadRun } from "../../pipeline/records/runs.ts";
import { evaluate, ExpressionError } from "../../pipeline/values/expression.ts";
import { abridge } from "../../pipeline/values/json.ts";
import { compileQuery } from "../../pipeline/values/query.ts";
import { defineOperation } from "../operation.ts";
import { flag, optional, text } from "../params.ts";
import { valueLimit } from "./replies.ts";
import { runParam } from "./run_param.ts";

const query = text(
  "YAML, such as {from: items, where: {score: {gt: 0.5}}, select: [id], sort: -score, limit: 5}; " +
    "also group and count. Tests: eq ne lt le gt ge in contains matches exists; all, any, not. " +
    "Default: the whole output.",
  { placeholder: "QUERY" },
);

interface Answer {
  /** The query as JSONata, when explaining. */
  jsonata?: string;
  run?: string;
  /** `null` if nothing matches. Absent when only explaining. */
  result?: unknown;
  cut?: boolean;
  hint?: string;
}

export const operation = defineOperation({
  summary: "Query the output of a unit, or of all units of a step.",
  examples: [
    "stepwell pipeline q load documents.title",
    'stepwell pipeline q summarize "{where: {words: {gt: 50}}, select: [id, words], sort: -words}"',
    "stepwell pipeline q summarize --jsonata '$average(words)'",
  ],
  effect: "read",
  sharing: "none",
  envelope: true,
  positionals: ["unit", "query"],
  params: {
    unit: text("A unit or a step.", { placeholder: "UNIT" }),
    query: optional({
      ...query,
      // A client may send the clauses as an object, and JSON is YAML.
      coerce: (value) => typeof value === "object" ? JSON.stringify(value) : query.coerce(value),
    }),
    run: runParam,
    jsonata: flag("The query is JSONata."),
    explain: flag("Give the JSONata that the query compiles to, and do not evaluate it."),
  },

  async run({ query = "$", ...input }, context): Promise<Answer> {
    const jsonata = input.jsonata ? query : compileQuery(query);
    if (input.explain) return { jsonata };
    const run = loadRun(context.codeRoot, input.run);
    const output = outputOf(run, input.unit, new Blobs(context.codeRoot));
    const found = await evaluate(jsonata, output).catch(explainFailure);
    // JSONata marks its lists with properties of its own.
    const plain = JSON.parse(JSON.stringify(found ?? null));
    const { value, cut } = abridge(plain, valueLimit(context), tokenCost);
    const hint = cut
      ? "The result is cut. Narrow the query with where, select or limit."
      : undefined;
    return { run: run.record.id, result: value, cut, hint };
  },

  render: ({ jsonata, result }, _style, { explain }) =>
    explain ? jsonata! : JSON.stringify(result, null, 2),
});

function explainFailure(error: unknown): never {
  if (!(error instanceof ExpressionError)) throw error;
  throw new StepwellError("QUERY_FAILED", `the query failed: ${error.message}`, {
    hint: "Correct the query. --explain shows the JSONata that a YAML query stands for.",
  });
}
