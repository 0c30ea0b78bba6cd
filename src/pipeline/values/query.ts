/** Compiles a query in YAML to JSONata. What a caller writes enters it only as a name or a literal. */
import { parse } from "yaml";
import { quote, StepwellError } from "../../base/error.ts";
import { isObject } from "../../base/json.ts";
import { formatPath, parsePath } from "./json.ts";

const CLAUSES = ["from", "where", "group", "sort", "limit", "select", "count"];
const ORDERINGS = new Map([["lt", "<"], ["le", "<="], ["gt", ">"], ["ge", ">="]]);
const OPERATORS = ["eq", "ne", ...ORDERINGS.keys(), "in", "contains", "matches", "exists"];
const EXAMPLE = "{from: items, where: {score: {gt: 0.5}}, select: [id], sort: -score, limit: 5}";

/** The clauses apply in the order of `CLAUSES`. A bare path, or `from` alone, gives what is there. */
export function compileQuery(text: string): string {
  const { from = "$", ...query } = parseQuery(text);
  const unknown = Object.keys(query).find((key) => !CLAUSES.includes(key));
  if (unknown !== undefined) {
    throw invalid(`unknown clause ${quote(unknown)}`, `The clauses are: ${CLAUSES.join(", ")}.`);
  }
  if (Object.keys(query).length === 0) return field(from);

  const { where, group, sort, limit, select, count = false } = query;
  if (typeof count !== "boolean") throw invalid("count must be true or false");
  const stages = [`[${field(from)}]`];
  if (where !== undefined) stages.push(`[$rows[${condition(where)}]]`);
  if (group !== undefined) stages.push(grouping(group, count));
  if (sort !== undefined) stages.push(`[$rows^(${[sort].flat().flatMap(sortKeys).join(", ")})]`);
  if (limit !== undefined) {
    if (!Number.isSafeInteger(limit) || limit as number < 0) {
      throw invalid(`limit must be a whole number, not ${quote(limit)}`);
    }
    stages.push(`[$filter($rows, function($row, $index) { $index < ${limit} })]`);
  }
  if (select !== undefined) stages.push(`[$rows.${projection(select)}]`);
  const result = count && group === undefined ? "$count($rows)" : "$rows";
  return `(\n${stages.map((stage) => `  $rows := ${stage};\n`).join("")}  ${result}\n)`;
}

function parseQuery(text: string): Record<string, unknown> {
  let query: unknown;
  try {
    query = parse(text, { logLevel: "error" }) ?? {};
  } catch (error) {
    throw invalid((error as Error).message.split("\n")[0]!.replace(/:$/, ""));
  }
  if (isObject(query)) return query;
  if (typeof query === "string" && !/[()=<>]|\[[^\d*"\]]/.test(query)) return { from: query };
  throw invalid("it is neither a path nor a mapping of clauses", "For JSONata, add --jsonata.");
}

/** A list holds if all of its conditions do, and so does a mapping. */
function condition(where: unknown): string {
  if (Array.isArray(where)) return joined(where.map(condition), "and");
  if (!isObject(where)) throw invalid(`a condition maps fields to tests, unlike ${quote(where)}`);
  const parts = Object.entries(where).flatMap(([key, value]) => {
    if (key === "all") return condition(value);
    if (key === "not") return `$not(${condition(value)})`;
    if (key === "any") {
      const options = isObject(value)
        ? Object.entries(value).map((entry) => Object.fromEntries([entry]))
        : [value].flat();
      return joined(options.map(condition), "or");
    }
    const tests = isObject(value) ? Object.entries(value) : [["eq", value] as const];
    return tests.map(([operator, operand]) => test(field(key), operator, operand));
  });
  return joined(parts, "and");
}

function joined(parts: string[], word: "and" | "or"): string {
  return parts.length > 1 ? `(${parts.join(` ${word} `)})` : parts[0] ?? String(word === "and");
}

/** A field of another type than the operand fails the test, where JSONata would raise an error. */
function test(subject: string, operator: string, operand: unknown): string {
  const value = literal(operand);
  const ifType = (type: string, check: string) => `($type(${subject}) = "${type}" and ${check})`;
  const wrongOperand = (wanted: string) => invalid(`${operator} takes ${wanted}, not ${value}`);
  if (ORDERINGS.has(operator)) {
    if (!["number", "string"].includes(typeof operand)) throw wrongOperand("a number or a text");
    return ifType(typeof operand, `${subject} ${ORDERINGS.get(operator)} ${value}`);
  }
  switch (operator) {
    case "eq":
      return `${subject} = ${value}`;
    case "ne":
      return `$not(${subject} = ${value})`;
    case "in":
      if (!Array.isArray(operand)) throw wrongOperand("a list");
      return `${subject} in ${value}`;
    case "contains": {
      const inText = ifType("string", `$contains(${subject}, ${literal(String(operand))})`);
      return `(${inText} or ${ifType("array", `${value} in ${subject}`)})`;
    }
    case "matches":
      if (typeof operand !== "string") throw wrongOperand("a regular expression in quotes");
      return ifType("string", `$contains(${subject}, ${regexLiteral(operand)})`);
    case "exists":
      if (typeof operand !== "boolean") throw wrongOperand("true or false");
      return operand ? `$exists(${subject})` : `$not($exists(${subject}))`;
    default:
      throw invalid(`unknown test ${quote(operator)}`, `The tests are: ${OPERATORS.join(", ")}.`);
  }
}

/** One row for each distinct value of the fields, with its count and, unless counting, its rows. */
function grouping(group: unknown, onlyCount: boolean): string {
  const paths = [group].flat();
  const key = `$string({${paths.map((path, at) => `"${at}": ${field(path)}`).join(", ")}})`;
  const parts = paths.map((path) => `${literal(labelOf(path))}: $[0].${field(path)}`);
  parts.push('"count": $count($)', ...onlyCount ? [] : ['"rows": [$]']);
  return `[$count($rows) > 0 ? $rows{${key}: {${parts.join(", ")}}}.*]`;
}

/** `score`, `-score` or `{score: desc}`. What is neither number nor text comes last. */
function sortKeys(key: unknown): string[] {
  if (isObject(key)) {
    return Object.entries(key).map(([path, direction]) => {
      if (direction === "asc" || direction === "desc") return sortKey(path, direction === "desc");
      throw invalid(`sort by ${quote(path)} must be asc or desc, not ${quote(direction)}`);
    });
  }
  const isDescending = typeof key === "string" && key.startsWith("-");
  return [sortKey(isDescending ? key.slice(1) : key, isDescending)];
}

function sortKey(path: unknown, isDescending: boolean): string {
  const subject = field(path);
  const flag = `$type(${subject}) = "boolean" ? $number(${subject})`;
  return `${
    isDescending ? ">" : "<"
  }($type(${subject}) in ["number", "string"] ? ${subject} : ${flag})`;
}

/** One field gives its values; a list or a mapping of new names gives objects. */
function projection(select: unknown): string {
  if (typeof select === "string") return `(${field(select)})`;
  const columns = isObject(select)
    ? Object.entries(select)
    : [select].flat().map((path) => [labelOf(path), path]);
  return `{${columns.map(([name, path]) => `${literal(name)}: ${field(path)}`).join(", ")}}`;
}

function labelOf(path: unknown): string {
  const parts = parsePath(String(path));
  return parts.length === 1 ? String(parts[0]) : formatPath(parts);
}

function field(path: unknown): string {
  if (typeof path !== "string" && typeof path !== "number") {
    throw invalid(`a field is named by a path such as author.name, not by ${quote(path)}`);
  }
  let result = "$";
  for (const part of parsePath(String(path))) {
    if (typeof part === "number") result = `(${result})[${part}]`;
    else if (part !== "*") result = result === "$" ? name(part) : `${result}.${name(part)}`;
  }
  return result;
}

function name(key: string): string {
  if (/^[A-Za-z_]\w*$/.test(key) && !/^(and|or|in|true|false|null|function)$/.test(key)) return key;
  return key.includes("`") ? `$lookup($, ${literal(key)})` : `\`${key}\``;
}

function literal(value: unknown): string {
  return JSON.stringify(value, (_, part) => {
    if (typeof part !== "number" || Number.isFinite(part)) return part;
    throw invalid(`${part} is no JSON number`);
  });
}

/**
 * JSONata finds the end of a regular expression by counting brackets, so each bracket and slash
 * that stands for itself is written by its code. A leading `(?i)` ignores case.
 */
function regexLiteral(pattern: string): string {
  const source = pattern.replace(/^\(\?i\)/, "");
  try {
    new RegExp(source);
  } catch (error) {
    throw invalid((error as Error).message);
  }
  const byCode = (token: string) =>
    /^\\?[\\/()[\]{}]$/.test(token)
      ? `\\x${token.charCodeAt(token.length - 1).toString(16)}`
      : token;
  const body = source.replace(
    /\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[/{}\]]/gs,
    (token) =>
      token.startsWith("[") ? `[${token.slice(1, -1).replace(/\\.|./gs, byCode)}]` : byCode(token),
  );
  return `/${body || "(?:)"}/${source === pattern ? "" : "i"}`;
}

function invalid(problem: string, hint = `A query reads like ${EXAMPLE}.`): StepwellError {
  return new StepwellError("INVALID_QUERY", `invalid query: ${problem}`, { hint, exitCode: 2 });
}
