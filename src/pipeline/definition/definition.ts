/** Reads `.stepwell/pipeline.yaml`. Every mistake in it is reported with its line. */
import { join } from "pathe";
import { quote, StepwellError } from "../../base/error.ts";
import type { Field } from "../../base/field.ts";
import { readText } from "../../host/text_file.ts";
import { isName, NAME_RULE, PIPELINE_FILE } from "../layout.ts";
import { inRunningOrder } from "./graph.ts";
import { parseYaml } from "./yaml_field.ts";

export interface Pipeline {
  /** In an order in which they can run. */
  steps: PipelineStep[];
  /** What the steps write, as `.gitignore` patterns. It is no part of the tree that a run proves. */
  artifacts: string[];
  /** The steps that every item's check includes. */
  required: string[];
}

export interface PipelineStep {
  name: string;
  line: number;
  /** A shell command or an argv. */
  run: string | string[];
  needs: string[];
  each?: Expression;
  output: "json" | "text";
  /** Absent if the step is never cached. */
  inputs?: string[];
  /** Its output is all that it makes, so a cached one can carry the proof of a later step. */
  pure: boolean;
  /** Whether the first command that fails ends it. Absent if the file does not say. */
  strict?: boolean;
  env: string[];
  /** In seconds. */
  timeout: number;
  assert: (Expression & { name: string })[];
  ignore: string[];
}

/** JSONata, and where it stands. */
export interface Expression {
  expr: string;
  line: number;
}

const TOP_KEYS = ["version", "steps", "artifacts", "required"];
export const STEP_KEYS = [
  "name",
  "run",
  "strict",
  "needs",
  "each",
  "output",
  "inputs",
  "pure",
  "env",
  "timeout",
  "assert",
  "ignore",
] as const;
const DEFAULT_TIMEOUT = 600;
/** Timers overflow a little above this. */
const MAX_TIMEOUT = 2_000_000;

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
  const top = parseYaml(text).withKeys(TOP_KEYS);
  const version = top.get("version");
  if (version.isPresent && version.text() !== "1") {
    throw version.error(`unknown version ${quote(version.value)}`, "Write 1, or update stepwell.");
  }
  if (top.get("steps").value === undefined) {
    throw top.error('"steps" is missing', "Start the file with `steps:` and a list of steps.");
  }
  const fields = top.get("steps").list();
  const steps: PipelineStep[] = [];
  for (const field of fields) steps.push(readStep(field, steps));
  const names = steps.map(({ name }) => name);
  const required = top.get("required");
  const lists = [...fields.map((field) => field.get("needs")), required];
  for (const name of lists.flatMap((list) => list.list())) {
    if (names.includes(name.text())) continue;
    throw name.error(`unknown step ${quote(name.value)}`, `The steps are: ${names.join(", ")}.`);
  }
  const ordered = inRunningOrder(
    steps,
    (cycle) =>
      fields[names.indexOf(cycle[0]!)]!.get("needs").error(
        `the steps form a cycle: ${cycle.join(" needs ")}`,
        "Take one of these out of `needs`. A step without `needs` needs the one before it.",
      ),
  );
  return { steps: ordered, artifacts: top.get("artifacts").texts(), required: required.texts() };
}

function readStep(step: Field, earlier: readonly PipelineStep[]): PipelineStep {
  step.withKeys(STEP_KEYS);
  const name = step.get("name").text();
  if (!isName(name)) {
    throw step.get("name").error(`invalid step name ${quote(name)}`, `Use ${NAME_RULE}.`);
  }
  const twin = earlier.find((other) => other.name === name);
  if (twin) {
    throw step.error(`step "${name}" is already defined on line ${twin.line}`, "Rename one.");
  }
  const [run, needs, each, inputs, output] = ["run", "needs", "each", "inputs", "output"]
    .map((key) => step.get(key)) as [Field, Field, Field, Field, Field];
  return {
    name,
    line: step.line,
    run: Array.isArray(run.value) && run.value[0] ? run.texts({ mayBeEmpty: true }) : run.text(),
    needs: needs.value === undefined
      ? earlier.slice(-1).map((previous) => previous.name)
      : [...new Set(needs.texts())],
    each: each.value === undefined ? undefined : { expr: each.text(), line: each.line },
    output: output.isPresent ? output.oneOf(["json", "text"]) : "json",
    inputs: inputs.isPresent ? inputs.texts() : undefined,
    pure: readSwitch(step.get("pure")) ?? false,
    strict: readSwitch(step.get("strict")),
    env: step.get("env").list().map(readVariable),
    timeout: readTimeout(step.get("timeout")),
    assert: step.get("assert").list().map(readAssertion),
    ignore: step.get("ignore").texts(),
  };
}

function readSwitch(field: Field): boolean | undefined {
  return field.isPresent ? field.oneOf(["true", "false"]) === "true" : undefined;
}

function readVariable(field: Field): string {
  if (typeof field.value === "string" && /^[^=\s]+$/.test(field.value)) return field.value;
  throw field.error(
    '"env" lists the names of variables, not their values',
    "Write `env: [MODEL]`, and set the variable where you start stepwell.",
  );
}

function readTimeout(field: Field): number {
  const seconds = field.isPresent ? Number(field.text()) : DEFAULT_TIMEOUT;
  if (seconds > 0 && seconds <= MAX_TIMEOUT) return seconds;
  throw field.error(
    `invalid timeout ${quote(field.value)}`,
    `Give a number of seconds above 0 and up to ${MAX_TIMEOUT}.`,
  );
}

function readAssertion(field: Field): PipelineStep["assert"][number] {
  if (typeof field.value === "string") {
    return { name: field.text(), expr: field.text(), line: field.line };
  }
  const expr = field.withKeys(["name", "expr"]).get("expr");
  const name = field.get("name").isPresent ? field.get("name") : expr;
  return { name: name.text(), expr: expr.text(), line: expr.line };
}
