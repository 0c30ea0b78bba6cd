import { isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { quote, StepwellError } from "../../base/error.ts";
import { isObject } from "../../base/json.ts";
import { PIPELINE_FILE } from "../layout.ts";

type Path = readonly (string | number)[];

export function parseYaml(text: string): Field {
  const lineCounter = new LineCounter();
  // In the failsafe schema every scalar is text, so `run: true` and `[sleep, 1.0]` stay as typed.
  const options = { schema: "failsafe", merge: true, prettyErrors: false, lineCounter };
  const document = parseDocument(text, options);
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(offset).line);
  const hint =
    "Correct the YAML. Text that holds `: ` or ` #`, or starts with a symbol, needs quotes.";
  // An unresolved tag is only a warning, but `run: ! grep x` would lose its `!`.
  const [error] = [...document.errors, ...document.warnings];
  if (error) throw definitionError(lineAt(error.pos[0]), error.message, hint);
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw definitionError(lineAt(alias.range![0]), `unknown anchor *${alias.source}`, hint);
    },
    Scalar(_, scalar) {
      if (scalar.tag !== "!") return;
      throw definitionError(lineAt(scalar.range![0]), 'YAML drops a "!" before a value', hint);
    },
  });

  const lineOf = (path: Path): number => {
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent) && path.length > 0
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    if (isNode(node) && node.range) return lineAt(node.range[0]);
    return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
  };
  try {
    return new Field(document.toJS() ?? {}, [], lineOf);
  } catch (error) {
    throw definitionError(1, (error as Error).message, "Check the file's anchors and merge keys.");
  }
}

/** A value in the file that knows its line. */
export class Field {
  constructor(
    readonly value: unknown,
    private readonly path: Path,
    private readonly lineOf: (path: Path) => number,
  ) {}

  get line(): number {
    return this.lineOf(this.path);
  }

  get isPresent(): boolean {
    return this.value !== undefined && this.value !== null && this.value !== "";
  }

  private get label(): string {
    const key = this.path.findLast((part) => typeof part === "string");
    if (key === undefined) return "the file";
    return typeof this.path.at(-1) === "number" ? `an entry of "${key}"` : `"${key}"`;
  }

  get(key: string | number): Field {
    const value = (this.value as Record<string | number, unknown>)[key];
    return new Field(value, [...this.path, key], this.lineOf);
  }

  withKeys(keys: readonly string[]): this {
    const hint = `The keys here are: ${keys.join(", ")}.`;
    if (!isObject(this.value)) throw this.error(`${this.label} must be a mapping`, hint);
    const unknown = Object.keys(this.value).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw this.get(unknown).error(`unknown key ${quote(unknown)}`, hint);
    return this;
  }

  text({ mayBeEmpty = false } = {}): string {
    const { value } = this;
    if (typeof value === "string" && (mayBeEmpty || value.trim() !== "")) return value;
    if (this.isPresent && typeof value !== "string") {
      throw this.error(`${this.label} must be text`, "Put it in quotes.");
    }
    throw this.error(`${this.label} is missing or empty`, "Give it a value.");
  }

  /** One value alone counts as a list of one. */
  list(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.get(index));
    return this.isPresent ? [this] : [];
  }

  texts(options?: { mayBeEmpty: boolean }): string[] {
    return this.list().map((field) => field.text(options));
  }

  error(problem: string, hint: string): StepwellError {
    return definitionError(this.line, problem, hint);
  }
}

export function definitionError(line: number, problem: string, hint: string): StepwellError {
  return new StepwellError("PIPELINE_INVALID", `${PIPELINE_FILE}:${line}: ${problem}`, {
    hint,
    data: { file: PIPELINE_FILE, line },
  });
}
