/** Cuts a Makefile into its statements, and tells which of them a goal depends on. */

export interface Statement {
  kind: "target" | "variable" | "include" | "other";
  /** The targets, the variable or the included files. */
  names: string[];
  prerequisites: string[];
  /** A variable's value, or a rule's commands. */
  body: string;
  /** The `ifeq` and `else` lines that it stands under. */
  conditions: string;
  /** The texts of all statements add up to the file. */
  text: string;
}

/** A `define`, or a line with its continuations and the recipe below it. */
const STATEMENT =
  /define\s[^]*?\nendef.*\r?\n?|(?:\\\r?\n|\r?\n(?:(?:#.*)?\r?\n)*\t|[^\n])+\n?|\n/g;
const VARIABLE = /^(?:(?:export|override)\s+)*(?:define\s+(\S+)|([^\s:#=?+!]+)\s*[:?+!]*=)([^]*)/;
const RULE = /^([^:#=\n]+)::?([^;#\n]*);?([^]*)/;
const REFERENCE = /(?<!\$)\$[({](?:call\s+)?([\w.-]+)[^$(){}]*[)}]/g;
/** These bear on every recipe without being named in it. */
const SPECIAL = /^(?:\.(?!PHONY$)[A-Z_]+|SHELL|MAKEFLAGS|PATH)$/;

export function parseMakefile(file: string): Statement[] {
  const open: string[] = [];
  return (file.match(STATEMENT) ?? []).map((text) => {
    const line = text.replace(/\\\r?\n/g, " ").trim();
    if (/^(?:ifn?eq|ifn?def)\b/.test(line)) open.push(line);
    else if (/^else\b/.test(line)) open.push(`${open.pop()} ${line}`);
    else if (/^endif\b/.test(line)) open.pop();
    return { ...readStatement(line), conditions: open.join("\n"), text };
  });
}

/** The statements that take part in making the goals; without goals, the first target. */
export function statementsFor(all: readonly Statement[], goals: readonly string[]): Statement[] {
  const targets = new Set(goals.length > 0 ? goals : [defaultGoal(all)]);
  const variables = new Set<string>();
  const isNeeded = ({ kind, names, text }: Statement) =>
    kind === "include" || /^(?:un)?export\b/.test(text) ||
    names.some((name) => SPECIAL.test(name)) ||
    (kind === "variable" ? variables.has(names[0]!) : kind === "target" && names.some(isWanted));
  const isWanted = (name: string) =>
    wordsOf(expand(name, all)).some((pattern) => {
      const [start, end] = pattern.split("%") as [string, string?];
      if (end === undefined) return targets.has(start);
      return [...targets].some((target) => target.startsWith(start) && target.endsWith(end));
    });

  const needed = new Set<Statement>();
  for (let next; (next = all.find((one) => !needed.has(one) && isNeeded(one)));) {
    needed.add(next);
    for (const name of wordsOf(expand(next.prerequisites.join(" "), all))) targets.add(name);
    for (const [, name] of (next.text + next.conditions).matchAll(REFERENCE)) variables.add(name!);
    for (const [, name] of next.conditions.matchAll(/ifn?def\s+(\S+)/g)) variables.add(name!);
  }
  return all.filter((statement) => needed.has(statement));
}

export function defaultGoal(all: readonly Statement[]): string {
  const first = all.find(({ kind, names }) => kind === "target" && /^[^.%]/.test(names[0] ?? ""));
  return /^[^$]+$/.exec(expand("$(.DEFAULT_GOAL)", all))?.[0] ?? first?.names[0] ?? "";
}

/** The text with the values of plain variables put in. Functions stay as they are. */
export function expand(text: string, all: readonly Statement[], trail: string[] = []): string {
  return text.replace(/\$[({]([\w.-]+)[)}]/g, (reference, name: string) => {
    if (name === "MAKE") return "make";
    const settings = all.filter(({ kind, names }) => kind === "variable" && names[0] === name);
    if (settings.length === 0 || trail.includes(name)) return reference;
    return expand(settings.map(({ body }) => body).join(" "), all, [...trail, name]);
  });
}

function readStatement(line: string): Omit<Statement, "conditions" | "text"> {
  const plain = { names: [], prerequisites: [], body: "" };
  const variable = VARIABLE.exec(line);
  if (variable) {
    const names = [variable[1] ?? variable[2]!];
    return { ...plain, kind: "variable", names, body: variable[3]!.trim() };
  }
  const included = /^[-s]?include\s(.*)/.exec(line);
  if (included) return { ...plain, kind: "include", names: wordsOf(included[1]!) };
  const [, targets, prerequisites = "", body = ""] = RULE.exec(line) ?? [];
  if (!targets) return { ...plain, kind: "other" };
  return { kind: "target", names: wordsOf(targets), prerequisites: wordsOf(prerequisites), body };
}

function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}
