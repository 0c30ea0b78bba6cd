/** Adds a step to the text of a pipeline, and leaves every other byte as it is. */
import { Document, isScalar, isSeq, type Node, parseDocument, visit } from "yaml";
import { quote, StepwellError, usageError } from "../../base/error.ts";
import { isName, NAME_RULE, PIPELINE_FILE } from "../layout.ts";
import { parsePipeline, type PipelineStep, STEP_KEYS } from "./definition.ts";
import { stepNamed } from "./graph.ts";
import { hasSeveralCommands } from "./strict.ts";
import { runsTests } from "./test_command.ts";

type PlainKey = "strict" | "needs" | "report" | "inputs" | "pure" | "env" | "timeout" | "ignore";

export interface NewStep extends Partial<Pick<PipelineStep, PlainKey>> {
  name: string;
  run: string;
  each?: string;
  output?: string;
  assert?: { name?: string; expr: string }[];
}

/** Without the comment, a project whose Prettier has its own indent or quotes fails on this file. */
export const EMPTY_PIPELINE = "version: 1\n# prettier-ignore\nsteps:\n";

export function withStep(text: string, step: NewStep): string {
  const { steps } = parsePipeline(text);
  if (!isName(step.name)) {
    throw usageError(`invalid step name ${quote(step.name)}`, `Use ${NAME_RULE}.`);
  }
  if (steps.some(({ name }) => name === step.name)) {
    throw new StepwellError("DUPLICATE_STEP", `the pipeline already has a step "${step.name}"`, {
      hint: `Choose another name, or edit that step in ${PIPELINE_FILE}.`,
    });
  }
  for (const need of step.needs ?? []) stepNamed(steps, need);

  const given = {
    ...step,
    strict: step.strict ?? (hasSeveralCommands(step.run) || undefined),
    output: step.output ?? (step.report || runsTests(step.run) ? "text" : undefined),
  };
  // An operation's input has more than the step in it.
  const result = inserted(text, Object.fromEntries(STEP_KEYS.map((key) => [key, given[key]])));
  const added = parsePipeline(result).steps;
  if (added.length === steps.length + 1 && added.at(-1)!.run === step.run) return result;
  throw new StepwellError(
    "PIPELINE_LAYOUT",
    `cannot add a step to ${PIPELINE_FILE} as it is laid out`,
    {
      hint: "Add the step in your editor. The file was not changed.",
    },
  );
}

function inserted(text: string, step: object): string {
  const list = parseDocument(text).get("steps", true) as Node | undefined;
  const [start, end] = list?.range ?? [text.length, text.length];
  if (isSeq(list) && list.flow && list.items.length > 0) {
    const lastEnd = (list.items.at(-1) as Node).range![1];
    return `${text.slice(0, lastEnd)}, ${JSON.stringify(step)}${text.slice(lastEnd)}`;
  }
  const isBlock = isSeq(list) && !list.flow;
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const keyIndent = /^\uFEFF?( *)steps:/m.exec(text)?.[1] ?? "";
  const indent = isBlock ? / *$/.exec(text.slice(0, start))![0] : `${keyIndent}  `;
  const block = formatStep(step).replace(/([^\n]*)\n/g, (_, line) => `${indent}${line}${lineEnd}`);
  // An empty `[]` gives way to the block.
  const kept = isBlock
    ? text
    : text.slice(0, start).replace(/ +$/, start < end ? "" : "$&") + text.slice(end);
  const lastCharacter = isBlock
    ? text.slice(0, end).trimEnd().length
    : text.slice(0, start).trimEnd().length;
  const position = kept.indexOf("\n", lastCharacter) + 1;
  if (position === 0) return `${kept}${lineEnd}${block}`;
  return kept.slice(0, position) + block + kept.slice(position);
}

function formatStep(step: object): string {
  const document = new Document([step]);
  visit(document, {
    Seq(key, list) {
      if (key === "value" && list.items.every(isScalar)) list.flow = true;
    },
  });
  return document.toString({
    lineWidth: 0,
    blockQuote: false,
    flowCollectionPadding: false,
    doubleQuotedAsJSON: true,
  });
}
