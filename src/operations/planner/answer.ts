/** Reads a planner's answer as a batch, and holds it to the shape of a plan. */
import { quote, StepwellError } from "../../base/error.ts";
import { jsonIn } from "../../base/json.ts";
import { fieldKeyOf } from "../../plan/item/fields.ts";
import { checkOperationAt, parseOperations, type Request } from "../batch/input.ts";

/** What the checks below read of an `add`. */
interface NewPart extends Record<string, unknown> {
  title: string;
  ref?: string;
  parent?: string;
  text?: string;
  append?: string;
  criteria?: string[];
  check?: string[];
}

export interface Addition extends Request {
  input: NewPart;
}

interface Answer {
  /** Empty, with no errors, if the agent has found nothing to plan. */
  additions: Addition[];
  /** Each of these keeps it from being added. */
  errors: string[];
  /** What a good plan would have, though a person can do without. */
  gaps: string[];
}

interface Frame {
  /** The item that is being split. */
  parent?: string;
  /** The names that a check can have. */
  steps: readonly string[];
  /** Whether every part gets a check, whatever it names. */
  hasGivenChecks: boolean;
}

/** More than a person would read before accepting them. */
const MOST_ITEMS = 50;

export function readAnswer(said: string, frame: Frame): Answer {
  const errors: string[] = [];
  const orNoted = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof StepwellError)) throw error;
      errors.push(errorLine(error));
      return [];
    }
  };
  const json = jsonOf(said);
  if (!json) return { additions: [], errors: ["the answer has no JSON array"], gaps: [] };
  const operations = orNoted(() => parseOperations({ name: "the answer", text: json }));
  if (operations.length > MOST_ITEMS) {
    errors.push(`it has ${operations.length} items, and a plan has at most ${MOST_ITEMS}`);
  }
  const requests = operations.slice(0, MOST_ITEMS)
    .flatMap((given, index) => orNoted(() => [checkOperationAt(given, index)]));
  for (const { number, op } of requests.filter(({ op }) => op !== "add")) {
    errors.push(`operation ${number} (${op}): a plan only adds items`);
  }
  if (errors.length > 0) return { additions: [], errors, gaps: [] };
  const additions = requests as Addition[];
  const about = (find: (addition: Addition) => string[]) =>
    additions.flatMap((one) =>
      find(one).map((text) => `operation ${one.number} (${quote(one.input.title)}): ${text}`)
    );
  return {
    additions,
    errors: about((one) => [...parentErrors(one, frame), ...contentErrors(one.input, frame)]),
    gaps: about(({ input }) => gapsOf(input, additions, frame)),
  };
}

export function errorLine({ message, hint }: StepwellError): string {
  return `${message}. ${hint.replace("Nothing was written. ", "")}`;
}

/** The last fenced block of JSON, or else the JSON that stands among the agent's words. */
function jsonOf(said: string): string | undefined {
  const blocks = Array.from(
    said.matchAll(/```\w*[ \t]*\r?\n([^]*?)^[ \t]*```/gm),
    ([, block]) => block!.trim(),
  );
  const fenced = blocks.findLast((block) => /^[[{]/.test(block));
  if (fenced) return fenced;
  const end = Math.max(said.lastIndexOf("]"), said.lastIndexOf("}")) + 1;
  const tails = Array.from(said.matchAll(/^[[{]/gm), ({ index }) => said.slice(index, end));
  // Of JSON Lines, the last line alone would read as JSON too.
  return tails.find((tail) => jsonIn(tail) ?? jsonIn(tail.split("\n", 1)[0]!)) ?? tails[0];
}

function parentErrors({ number, input: { parent } }: Addition, frame: Frame): string[] {
  if (frame.parent) {
    const isWithin = !parent || parent === frame.parent || parent.startsWith("$");
    return isWithin ? [] : [`its parent must be ${frame.parent}`];
  }
  if (number === 1) return parent ? ["the first item is the parent, and has none itself"] : [];
  return parent?.startsWith("$") ? [] : ['its parent must be the first item, given as "$ref"'];
}

function contentErrors({ check = [], text, append }: NewPart, { steps }: Frame): string[] {
  const choice = steps.length > 0 ? `choose from ${steps.join(", ")}` : "leave check out";
  const fields = `${text ?? ""}\n${append ?? ""}`.split(/\r\n?|\n/)
    .filter((line) => (fieldKeyOf(line) ?? "location") !== "location");
  return [
    ...check.filter((name) => !steps.includes(name))
      .map((name) => `the check ${quote(name)} is no step of the pipeline; ${choice}`),
    ...fields.map((line) => `its text has the field ${quote(line)}; write that as a sentence`),
  ];
}

function gapsOf(part: NewPart, all: readonly Addition[], frame: Frame): string[] {
  const name = `$${part.ref?.replace(/^\$/, "")}`;
  if (all.some(({ input }) => input.parent === name)) return [];
  const hasCheck = frame.hasGivenChecks || frame.steps.length === 0 || part.check?.length ||
    (!frame.parent && all[0]!.input.check?.length);
  return [
    ...part.criteria?.length ? [] : ["it has no criteria"],
    ...hasCheck ? [] : ["it has no check"],
  ];
}
