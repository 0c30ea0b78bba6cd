/** Reads `.stepwell/pipeline.yaml`. Every mistake in it is reported with its line. */
import { join } from "pathe";
import * as z from "zod/mini";
import { quote, StepwellError } from "../../base/error.ts";
import {
  anyNumberOf,
  filledText,
  mapping,
  parsedText,
  type Place,
  rule,
  unlessBlank,
} from "../../base/schema.ts";
import { readText } from "../../host/text_file.ts";
import { isName, NAME_RULE, PIPELINE_FILE } from "../layout.ts";
import { inRunningOrder } from "./graph.ts";
import { type LineError, lineErrorsOf, readYaml, VERSION_1, YES_OR_NO } from "./yaml_file.ts";

export interface Pipeline {
  /** In an order in which they can run. */
  steps: PipelineStep[];
  /** What the steps write, as `.gitignore` patterns. It is no part of the tree that a run proves. */
  artifacts: string[];
  /** The steps that every item's check includes. */
  required: string[];
  /** Which files are tests, as `.gitignore` patterns. By default those of the usual names. */
  tests?: string[];
  /** More files that decide which tests run, and how. */
  protect: string[];
}

export interface PipelineStep {
  name: string;
  line: number;
  /** A shell command or an argv. */
  run: string | string[];
  needs: string[];
  each?: Expression;
  output: "json" | "text";
  /** The JUnit file that it writes. */
  report?: string;
  /** Absent if the step is never cached. */
  inputs?: string[];
  /** Its output is all that it makes, so a cached one can carry the proof of a later step. */
  pure: boolean;
  /** `false` lets it go on after a command fails, and `true` also asks for bash. */
  strict?: boolean;
  env: string[];
  /** In seconds. */
  timeout: number;
  assert: (Expression & { name: string })[];
  ignore: string[];
}

/** JSONata, and where it stands. */
interface Expression {
  expr: string;
  line: number;
}

const DEFAULT_TIMEOUT = 600;
/** Timers overflow a little above this. */
const MAX_TIMEOUT = 2_000_000;

const TEXT = filledText();
const TEXTS = anyNumberOf(TEXT);
const ARGV = z.pipe(
  z.array(z.string()),
  rule(
    ([program]: string[]) => program,
    () => '"run" names no program',
    "Put it first in the list.",
  ),
);
const VARIABLE = rule<string>(
  (name) => typeof name === "string" && /^[^=\s]+$/.test(name),
  () => '"env" lists the names of variables, not their values',
  "Write `env: [MODEL]`, and set the variable where you start stepwell.",
);
const TIMEOUT = parsedText(
  (text) => Number(text) > 0 && Number(text) <= MAX_TIMEOUT ? Number(text) : undefined,
  (found) => `invalid timeout ${found}`,
  `Give a number of seconds above 0 and up to ${MAX_TIMEOUT}.`,
);
const STEP = mapping({
  name: z.pipe(TEXT, rule(isName, (found) => `invalid step name ${found}`, `Use ${NAME_RULE}.`)),
  run: z.union([TEXT, ARGV]),
  strict: unlessBlank(YES_OR_NO),
  needs: z.optional(TEXTS),
  each: z.optional(TEXT),
  output: unlessBlank(z.enum(["json", "text"])),
  report: unlessBlank(TEXT),
  inputs: unlessBlank(TEXTS),
  pure: unlessBlank(YES_OR_NO),
  env: anyNumberOf(VARIABLE),
  timeout: unlessBlank(TIMEOUT),
  assert: anyNumberOf(z.union([mapping({ name: unlessBlank(TEXT), expr: TEXT }), TEXT])),
  ignore: TEXTS,
});
const FILE = mapping({
  version: VERSION_1,
  steps: z.optional(anyNumberOf(STEP)),
  artifacts: TEXTS,
  required: TEXTS,
  tests: unlessBlank(TEXTS),
  protect: TEXTS,
});

type WrittenStep = z.infer<typeof STEP>;

export const STEP_KEYS = Object.keys(STEP.shape) as (keyof WrittenStep)[];
export const definitionError: LineError = lineErrorsOf(PIPELINE_FILE, "PIPELINE_INVALID");

/** The project's pipeline, or `undefined` if it has none. */
export function findPipeline(root: string): Pipeline | undefined {
  const text = readText(join(root, PIPELINE_FILE));
  return text === undefined ? undefined : parsePipeline(text);
}

export function loadPipeline(root: string): Pipeline {
  const pipeline = findPipeline(root);
  if (pipeline) return pipeline;
  throw new StepwellError("NO_PIPELINE", `no pipeline: ${PIPELINE_FILE} is missing in ${root}`, {
    hint: "Create one with `stepwell pipeline init`, or name the project's folder with --root.",
  });
}

export function parsePipeline(text: string): Pipeline {
  const { content, lineOf } = readYaml(text, FILE, definitionError);
  const { steps: written, artifacts, required, tests, protect } = content;
  if (!written) {
    const hint = "Start the file with `steps:` and a list of steps.";
    throw definitionError(lineOf(), '"steps" is missing', hint);
  }
  const names = written.map(({ name }) => name);
  const steps = written.map((step, index) =>
    stepOf(step, names[index - 1], (...place) => lineOf("steps", index, ...place))
  );
  for (const step of steps) {
    const twin = steps[names.indexOf(step.name)]!;
    if (twin === step) continue;
    const problem = `step "${step.name}" is already defined on line ${twin.line}`;
    throw definitionError(step.line, problem, "Rename one.");
  }
  const requireKnown = (list: readonly string[], ...place: Place) => {
    const index = list.findIndex((name) => !names.includes(name));
    if (index < 0) return;
    const hint = `The steps are: ${names.join(", ")}.`;
    throw definitionError(lineOf(...place, index), `unknown step ${quote(list[index])}`, hint);
  };
  written.forEach(({ needs = [] }, index) => requireKnown(needs, "steps", index, "needs"));
  requireKnown(required, "required");
  const ordered = inRunningOrder(
    steps,
    (cycle) =>
      definitionError(
        lineOf("steps", names.indexOf(cycle[0]!), "needs"),
        `the steps form a cycle: ${cycle.join(" needs ")}`,
        "Take one of these out of `needs`. A step without `needs` needs the one before it.",
      ),
  );
  return { steps: ordered, artifacts, required, tests, protect };
}

function stepOf(
  step: WrittenStep,
  previous: string | undefined,
  lineOf: (...place: Place) => number,
): PipelineStep {
  const { needs = previous ? [previous] : [], each, output = "json", pure = false } = step;
  return {
    ...step,
    line: lineOf(),
    needs: [...new Set(needs)],
    each: each === undefined ? undefined : { expr: each, line: lineOf("each") },
    output,
    pure,
    timeout: step.timeout ?? DEFAULT_TIMEOUT,
    assert: step.assert.map((given, index) =>
      typeof given === "string" ? { name: given, expr: given, line: lineOf("assert", index) } : {
        name: given.name ?? given.expr,
        expr: given.expr,
        line: lineOf("assert", index, "expr"),
      }
    ),
  };
}
