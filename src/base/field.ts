/** Checks what a file holds, whatever its syntax. An operation's input has `params.ts` instead. */
import { quote, type StepwellError } from "./error.ts";
import { isObject } from "./json.ts";

export type FieldPath = readonly (string | number)[];
export type Expected = "object" | "list" | "text" | "number" | "boolean";

/** How one kind of file words its faults. */
export interface FileFormat {
  error(field: Field, problem: string, hint?: string): StepwellError;
  /** For a value of the wrong type. Without it, the problem reads `"key" must be a list`. */
  mismatch?(field: Field, expected: Expected, hint?: string): StepwellError | undefined;
  lineOf?(path: FieldPath): number;
}

const NOUNS: Record<Expected, string> = {
  object: "an object",
  list: "a list",
  text: "text",
  number: "a number",
  boolean: "true or false",
};

/** A value in a file that knows its place. Each reader gives the value, or throws the fault. */
export class Field {
  constructor(
    readonly value: unknown,
    private readonly format: FileFormat,
    readonly path: FieldPath = [],
  ) {}

  get line(): number {
    return this.format.lineOf?.(this.path) ?? 1;
  }

  get isPresent(): boolean {
    return this.value !== undefined && this.value !== null && this.value !== "";
  }

  /** What a message calls it. */
  get label(): string {
    const key = this.path.findLast((part) => typeof part === "string");
    if (key === undefined) return "the file";
    return typeof this.path.at(-1) === "number" ? `an entry of "${key}"` : `"${key}"`;
  }

  get(key: string | number): Field {
    const value = (this.value as Record<string | number, unknown> | undefined)?.[key];
    return new Field(value, this.format, [...this.path, key]);
  }

  /** The field of this key, unless the key is left out. */
  optional(key: string): Field | undefined {
    const field = this.get(key);
    return field.value === undefined ? undefined : field;
  }

  object(hint?: string): Record<string, unknown> {
    if (isObject(this.value)) return this.value;
    throw this.mismatch("object", hint);
  }

  withKeys(keys: readonly string[]): this {
    const hint = `The keys here are: ${keys.join(", ")}.`;
    const unknown = Object.keys(this.object(hint)).find((key) => !keys.includes(key));
    if (unknown !== undefined) throw this.get(unknown).error(`unknown key ${quote(unknown)}`, hint);
    return this;
  }

  text({ mayBeEmpty = false } = {}): string {
    const { value } = this;
    if (typeof value === "string" && (mayBeEmpty || value.trim() !== "")) return value;
    if (this.isPresent && typeof value !== "string") {
      throw this.mismatch("text", "Put it in quotes.");
    }
    throw this.error(`${this.label} is missing or empty`, "Give it a value.");
  }

  oneOf<Word extends string>(words: readonly Word[]): Word {
    const word = this.text() as Word;
    if (words.includes(word)) return word;
    const hint = `Write ${words.slice(0, -1).join(", ")} or ${words.at(-1)}.`;
    throw this.error(`invalid ${this.path.at(-1)} ${quote(word)}`, hint);
  }

  number(): number {
    if (Number.isFinite(this.value)) return this.value as number;
    throw this.mismatch("number");
  }

  boolean(): boolean {
    if (typeof this.value === "boolean") return this.value;
    throw this.mismatch("boolean");
  }

  array(): Field[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.get(index));
    throw this.mismatch("list");
  }

  /** Like `array`, but one value alone counts as a list of one. */
  list(): Field[] {
    if (Array.isArray(this.value)) return this.array();
    return this.isPresent ? [this] : [];
  }

  texts(options?: { mayBeEmpty: boolean }): string[] {
    return this.list().map((field) => field.text(options));
  }

  error(problem: string, hint?: string): StepwellError {
    return this.format.error(this, problem, hint);
  }

  private mismatch(expected: Expected, hint?: string): StepwellError {
    return this.format.mismatch?.(this, expected, hint) ??
      this.error(`${this.label} must be ${NOUNS[expected]}`, hint);
  }
}
