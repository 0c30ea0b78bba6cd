/**
 * Checks what a file holds against a zod schema, and words the first mistake. A schema's own
 * `error` is the hint: what to do about a value that it refuses.
 */
import * as z from "zod/mini";
import { quote } from "./error.ts";
import { isObject } from "./json.ts";

/** The keys and indexes that lead to a value. */
export type Place = readonly PropertyKey[];

interface Mistake {
  place: Place;
  problem: string;
  hint?: string;
}

/** Words a problem, from the value as a message quotes it and from its label, such as `"run"`. */
type Wording = (found: string, label: string) => string;

const NOUNS: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "a mapping",
};
const MISSING: Wording = (_, label) => `${label} is missing or empty`;

/** What the schema makes of `content`. `refuse` gives the error to throw for a mistake in it. */
export function checked<T>(
  schema: z.ZodMiniType<T>,
  content: unknown,
  refuse: (mistake: Mistake) => Error,
): T {
  const result = z.safeParse(schema, content, { error: () => "" });
  if (result.success) return result.data;
  throw refuse(mistakeOf(firstIssue(result.error.issues), content));
}

/** The value at a place, and that place without the index of a value that stands for a list. */
export function lookUp(content: unknown, path: Place): { value: unknown; place: Place } {
  const place: PropertyKey[] = [];
  let value = content;
  for (const key of path) {
    if (typeof key === "number" && !Array.isArray(value)) continue;
    place.push(key);
    value = (value as Record<PropertyKey, unknown> | undefined)?.[key];
  }
  return { value, place };
}

/** A value that passes `test`. */
export function rule<T>(
  test: (value: T) => unknown,
  wording: Wording,
  hint?: string,
): z.ZodMiniType<T, T> {
  return z.custom<T>((value) => test(value as T), { error: hint, params: { wording } });
}

/** Text that is not blank. */
export function filledText(): z.ZodMiniType<string> {
  return z.pipe(z.string(), rule((text: string) => text.trim(), MISSING, "Give it a value."));
}

/** What `read` makes of a text. It gives `undefined` for one that it refuses. */
export function parsedText<T>(
  read: (text: string) => T | undefined,
  wording: Wording,
  hint: string,
): z.ZodMiniType<T> {
  const isRead = rule<Awaited<T> | undefined>((value) => value !== undefined, wording, hint);
  return z.pipe(z.pipe(filledText(), z.transform(read)), isRead) as z.ZodMiniType<T>;
}

/** An object of any shape. Unlike zod's records it is no copy, and so keeps a `__proto__` key. */
export function anyKeys(): z.ZodMiniType<Record<string, unknown>> {
  return rule<Record<string, unknown>>(isObject, (_, label) => `${label} must be an object`);
}

/** An object with no keys but these. */
export function mapping<Shape extends z.core.$ZodShape>(
  shape: Shape,
): z.ZodMiniObject<Shape, z.core.$strict> {
  return z.strictObject(shape, `The keys here are: ${Object.keys(shape).join(", ")}.`);
}

/** A list, for which one value alone may stand, or no value at all. */
export function anyNumberOf<T>(element: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  return z.pipe(z.transform((value) => isBlank(value) ? [] : [value].flat()), z.array(element));
}

/** A key without a value counts as left out. */
export function unlessBlank<T>(schema: z.ZodMiniType<T>): z.ZodMiniType<T | undefined> {
  return z.pipe(z.transform((value) => isBlank(value) ? undefined : value), z.optional(schema));
}

function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "";
}

function firstIssue(issues: readonly z.core.$ZodIssue[]): z.core.$ZodIssue {
  const first = issues[0]!;
  // A misspelt key explains the missing one, but zod lists it later.
  const issue =
    issues.findLast(({ code, path }) =>
      code === "unrecognized_keys" && path.every((key, index) => key === first.path[index])
    ) ?? first;
  if (issue.code !== "invalid_union") return issue;
  const forms = issue.errors.map(firstIssue);
  const meant = forms.find(({ code, path }) => code !== "invalid_type" || path.length > 0) ??
    forms[0]!;
  return { ...meant, path: [...issue.path, ...meant.path] };
}

function mistakeOf(issue: z.core.$ZodIssue, content: unknown): Mistake {
  const { value, place } = lookUp(content, issue.path);
  const [found, label, hint] = [quote(value), labelOf(place), issue.message || undefined];
  if (issue.code === "unrecognized_keys") {
    const key = issue.keys[0]!;
    return { place: [...place, key], problem: `unknown key ${quote(key)}`, hint };
  }
  if (issue.code === "custom") return { place, problem: issue.params!.wording(found, label), hint };
  if (isBlank(value)) {
    return { place, problem: MISSING(found, label), hint: hint ?? "Give it a value." };
  }
  if (issue.code === "invalid_type") {
    const problem = `${label} must be ${NOUNS[issue.expected] ?? `a ${issue.expected}`}`;
    return { place, problem, hint: issue.expected === "string" ? "Put it in quotes." : hint };
  }
  const choices = issue.code === "invalid_value" &&
    `Write ${issue.values.slice(0, -1).join(", ")} or ${String(issue.values.at(-1))}.`;
  return { place, problem: `invalid ${String(place.at(-1))} ${found}`, hint: choices || hint };
}

function labelOf(place: Place): string {
  const key = place.findLast((part) => typeof part === "string");
  if (key === undefined) return "the file";
  return typeof place.at(-1) === "number" ? `an entry of "${key}"` : `"${key}"`;
}
