import { loadRun } from "../../pipeline/records/runs.ts";
import { queryOutput } from "../../pipeline/report/excerpts.ts";
import { compileQuery } from "../../pipeline/values/query.ts";
import { flag, optional, text } from "../params.ts";
import { definePipelineOperation, runParam, unitParam } from "./pipeline_operation.ts";
import { valueLimit } from "./replies.ts";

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

export const operation = definePipelineOperation({
  summary: "Query the output of a unit, or of all units of a step.",
  examples: [
    "stepwell pipeline q load documents.title",
    'stepwell pipeline q summarize "{where: {words: {gt: 50}}, select: [id, words], sort: -words}"',
    "stepwell pipeline q summarize --jsonata '$average(words)'",
  ],
  effect: "read",
  positionals: ["unit", "query"],
  params: {
    unit: unitParam,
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
    const request = { name: input.unit, jsonata, tokens: valueLimit(context) };
    return { run: run.record.id, ...await queryOutput(context.codeRoot, run, request) };
  },

  render: ({ jsonata, result }, _style, { explain }) =>
    explain ? jsonata! : JSON.stringify(result, null, 2),
});
