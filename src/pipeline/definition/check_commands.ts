/** Turns the commands that a user gives as a check into steps of the pipeline. */
import { isName } from "../layout.ts";
import { EMPTY_PIPELINE, withStep } from "./add_step.ts";
import { parsePipeline, type PipelineStep } from "./definition.ts";
import { runsTests, subjectOf } from "./test_command.ts";

/** One word is taken for a step's name, also that of a step to come, unless it is one of these. */
const PROGRAMS =
  /^(?:pytest|tox|nox|mypy|make|just|rake|rspec|phpunit|jest|vitest|mocha|tsc|ctest|true|false)$/;

interface NamedChecks {
  names: string[];
  /** The pipeline's new text. It is the old one if no step was added. */
  text: string | undefined;
  added: string[];
  /** Those of the names that are no step. */
  unknown: string[];
  /** The steps that the pipeline has afterwards. */
  steps: string[];
}

/** `entries` are names of steps, or commands. No command gets a second step. */
export function nameChecks(text: string | undefined, entries: readonly string[]): NamedChecks {
  const [added, unknown]: [string[], string[]] = [[], []];
  let { steps } = parsePipeline(text ?? EMPTY_PIPELINE);
  const names = entries.map((entry) => {
    const known = steps.find(({ name }) => name === entry) ??
      steps.find(({ run }) => [run].flat().join(" ") === entry);
    if (known) return known.name;
    if (isName(entry) && !PROGRAMS.test(entry)) {
      unknown.push(entry);
      return entry;
    }
    // One word stays as it was typed, since the caller may mean it as a name.
    const name = isName(entry) ? entry : freeName(entry, steps);
    text = withStep(text ?? EMPTY_PIPELINE, { name, run: entry, needs: [], output: "text" });
    steps = parsePipeline(text).steps;
    added.push(name);
    return name;
  });
  return { names, text, added, unknown, steps: steps.map(({ name }) => name) };
}

/** `tests` for `npm test`, `lint` for `npm run lint`, `smoke` for `./scripts/smoke.sh`. */
function freeName(command: string, steps: readonly PipelineStep[]): string {
  const word = subjectOf(command).replace(/\.\w+$/, "").replaceAll(":", "-");
  const isSuite = runsTests(command) && !word.includes("-");
  const stem = isSuite ? "tests" : /^\p{L}[\p{L}\p{N}_.-]{0,39}$/u.test(word) ? word : "check";
  for (let count = 1;; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!steps.some((step) => step.name === name)) return name;
  }
}
