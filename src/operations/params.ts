/**
 * The parameters of operations. Each checks a value, and has the few facts from which the CLI's
 * flags and the MCP tool's JSON Schema are derived. Most of a command's parameters are not given,
 * so a zod schema is built only when there is a value to check.
 */
import * as z from "zod/mini";
import { isObject, jsonIn } from "../base/json.ts";

/** A JSON Schema within the subset that every major MCP client accepts. */
export interface JsonSchema {
  type: "string" | "boolean" | "integer" | "number" | "array" | "object";
  description?: string;
  enum?: readonly string[];
  default?: unknown;
  minimum?: number;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

export interface ParamOptions {
  /** The CLI flag without its dashes, where that is not the name in kebab case. */
  flag?: string;
  /** A one-letter flag. */
  short?: string;
  /** Stands for the value in help, such as `ID`. */
  placeholder?: string;
  /** The next step after a wrong value, where there is more to say than to correct it. */
  hint?: string;
  /** Offer it in one place only. The library always takes it. */
  only?: "cli" | "mcp";
  /** Accepted, but left out of help and of the advertised schema. */
  hidden?: boolean;
  /** Of a list's repeated flags only the last counts, as with any other flag. */
  lastWins?: boolean;
  /** The flag of a text may be repeated, and the parameter joins its values. */
  repeats?: boolean;
  /** On the CLI, `-` reads the text from stdin, and `--NAME-file` from a file. */
  isLong?: boolean;
}

export interface Param<T = unknown> extends ParamOptions {
  schema(): z.ZodMiniType<T>;
  json: JsonSchema;
  isOptional: boolean;
  /** What an error message asks for, such as "a whole number". */
  expected: string;
  /** Turns the forms that people and clients really send into the one that it accepts. */
  coerce(value: unknown): unknown;
}

export type Params = Record<string, Param>;

type ValueOf<P> = P extends Param<infer T> ? T : never;
type OptionalKeys<S> = { [K in keyof S]: undefined extends ValueOf<S[K]> ? K : never }[keyof S];

/** The checked input that a set of parameters gives. */
export type InputOf<S> =
  & { [K in Exclude<keyof S, OptionalKeys<S>>]: ValueOf<S[K]> }
  & { [K in OptionalKeys<S>]?: ValueOf<S[K]> };

/** What a caller may send for a set of parameters. `coerce` reads other spellings of a value. */
export type GivenOf<S> = { [K in keyof InputOf<S>]: Spelled<InputOf<S>[K]> };

type Spelled<T> = T extends readonly (infer Element)[]
  ? Spelled<Element> | readonly Spelled<Element>[]
  : T extends string | number ? string | number
  : T;

export function text(description: string, options?: ParamOptions): Param<string> {
  return {
    ...options,
    schema: () => z.string(),
    json: { type: "string", description },
    isOptional: false,
    expected: "text",
    coerce: (value) => typeof value === "number" ? String(value) : value,
  };
}

/** An optional yes or no. */
export function flag(description: string, options?: ParamOptions): Param<boolean | undefined> {
  return optional<boolean>({
    ...options,
    schema: () => z.boolean(),
    json: { type: "boolean", description },
    isOptional: false,
    expected: "true or false",
    coerce: (value) => value === "true" ? true : value === "false" ? false : value,
  });
}

export function integer(
  description: string,
  { minimum = 0, ...options }: ParamOptions & { minimum?: number } = {},
): Param<number> {
  return {
    ...decimal(description, options),
    schema: () => z.int().check(z.gte(minimum)),
    json: { type: "integer", description, minimum },
    expected: `a whole number from ${minimum}`,
  };
}

export function decimal(description: string, options?: ParamOptions): Param<number> {
  return {
    placeholder: "N",
    ...options,
    schema: () => z.number(),
    json: { type: "number", description },
    isOptional: false,
    expected: "a number",
    coerce: (value) => typeof value === "string" && value.trim() !== "" ? Number(value) : value,
  };
}

interface ChoiceOptions<T> extends ParamOptions {
  values: readonly T[];
  /** Reads other spellings of a value. */
  read?(word: string): T | undefined;
  /** Spellings to name in help, errors and the schema, beside the values. */
  aliases?: readonly string[];
}

/** One of a few values, in any case. */
export function choice<const T extends string>(
  description: string,
  { values, read, aliases = [], ...options }: ChoiceOptions<T>,
): Param<T> {
  const spellings = [...values, ...aliases];
  return {
    ...options,
    schema: () => z.enum(values),
    json: { type: "string", description, enum: spellings },
    isOptional: false,
    expected: `one of ${spellings.join(", ")}`,
    coerce: (value) =>
      typeof value !== "string" ? value : read?.(value) ??
        values.find((known) => known.toLowerCase() === value.toLowerCase()) ?? value,
  };
}

/**
 * A list, described by its element. It also takes one value alone or a list as JSON text, and
 * on the CLI its flag repeats. With `commas`, a text is split at them.
 */
export function list<T>(element: Param<T>, { commas = false } = {}): Param<T[]> {
  const { description, ...items } = element.json;
  const spread = (value: unknown): unknown[] => {
    if (typeof value !== "string") return [value];
    const parsed = value.startsWith("[") ? jsonIn(value) : undefined;
    if (Array.isArray(parsed)) return parsed;
    return commas ? value.split(",").map((part) => part.trim()).filter(Boolean) : [value];
  };
  return {
    ...element,
    schema: () => z.array(element.schema()),
    json: { type: "array", description, items },
    coerce: (value) => [value].flat().flatMap(spread).map(element.coerce),
  };
}

/** An object with these properties. `read` makes one from the words of a CLI value. */
export function record<S extends Params>(
  description: string,
  { shape, read, ...options }: ParamOptions & { shape: S; read?(words: string): unknown },
): Param<InputOf<S>> {
  const entries = Object.entries(shape);
  return {
    ...options,
    schema: () =>
      z.object(
        Object.fromEntries(entries.map(([name, param]) => [name, param.schema()])),
      ) as z.ZodMiniType as z.ZodMiniType<InputOf<S>>,
    json: { ...objectSchema(shape), description },
    isOptional: false,
    expected: `an object with ${Object.keys(shape).join(", ")}`,
    coerce(value) {
      const given = typeof value !== "string"
        ? value
        : (value.startsWith("{") ? jsonIn(value) : read?.(value)) ?? value;
      if (!isObject(given)) return given;
      return Object.fromEntries(
        entries.map(([name, param]) => [name, param.coerce(given[name] ?? undefined)]),
      );
    },
  };
}

/** An object of any shape, which the operation checks itself. */
export function anyObject(
  description: string,
  options?: ParamOptions,
): Param<Record<string, unknown>> {
  return {
    placeholder: "JSON",
    ...options,
    schema: () => z.custom<Record<string, unknown>>(isObject),
    json: { type: "object", description },
    isOptional: false,
    expected: "an object",
    coerce: (value) => typeof value === "string" ? jsonIn(value) ?? value : value,
  };
}

export function optional<T>(param: Param<T>): Param<T | undefined> {
  return {
    ...param,
    schema: () => z.optional(param.schema()),
    isOptional: true,
    coerce: (value) => value === undefined ? undefined : param.coerce(value),
  };
}

export function optionalText(description: string, placeholder?: string): Param<string | undefined> {
  return optional(text(description, { placeholder }));
}

/** An optional whole number from 1. */
export function optionalCount(description: string): Param<number | undefined> {
  return optional(integer(description, { minimum: 1 }));
}

/** Any number of these, in a list or with commas between. */
export function several<T>(element: Param<T>): Param<T[] | undefined> {
  return optional(list(element, { commas: true }));
}

/** The same parameter, for an operation that has something else to say of it. */
export function described<T>(param: Param<T>, description: string): Param<T> {
  return { ...param, json: { ...param.json, description } };
}

/** Advertises the value that the operation assumes when the parameter is left out. */
export function withDefault<T>(param: Param<T>, value: T): Param<T> {
  return { ...param, json: { ...param.json, default: value } };
}

/** The JSON Schema of an object that holds these parameters. */
export function objectSchema(params: Params): JsonSchema {
  const shown = Object.entries(params).filter(([, param]) => !param.hidden);
  const required = shown.filter(([, param]) => !param.isOptional).map(([name]) => name);
  const properties = shown.map(([name, { json }]) => [
    name,
    { ...json, description: json.description || undefined },
  ]);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}
