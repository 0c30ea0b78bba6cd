/** Turns a command line into an operation's input. `node:util` would cost 15 ms to load. */
import { quote, StepwellError, usageError } from "../base/error.ts";
import { kebabCase } from "../base/words.ts";
import type { CatalogEntry, Operation } from "../operations/operation.ts";
import type { Param } from "../operations/params.ts";

/** A flag as help shows it and as the parser takes it. */
export interface Flag {
  /** Without its dashes. */
  name: string;
  short?: string;
  /** The key under which its value is kept. */
  key: string;
  description: string;
  /** Stands for its value; a switch has none. */
  placeholder?: string;
  choices?: readonly string[];
  repeats?: boolean;
  isRequired?: boolean;
  hidden?: boolean;
  /** The key of the flag whose text this one names a file for. */
  fileFor?: string;
}

/** A word that is neither a command nor a flag, with the ones it might have meant. */
export class UnknownWord extends StepwellError {
  readonly word: string;
  readonly candidates: readonly string[];

  constructor(what: string, word: string, candidates: readonly string[]) {
    super("USAGE", `unknown ${what} ${quote(word)}`, { hint: "", exitCode: 2 });
    this.word = word;
    this.candidates = candidates;
  }
}

const APPLY: Flag = { name: "apply", short: "y", key: "apply", description: "Write, not preview" };
const JSON_FLAG: Flag = { name: "json", key: "json", description: "Print the result as JSON" };
export const HELP: Flag = { name: "help", short: "h", key: "help", description: "Show this help" };
export const ROOT: Flag = {
  name: "root",
  key: "root",
  placeholder: "DIR",
  description: "The project's folder",
};

/** Existing scripts pass any of these to any of those commands, and expect the unused ignored. */
const ORIGINAL = {
  commands: "status backlog progress validate archive progress-update repair sync".split(" "),
  switches: ["open", "commit"],
  values: "priority section status id note locale phase step title checkpoint commit-message"
    .split(" "),
};
const SWITCHES = ["json", "apply", "y", "help", "h", "version", "V", ...ORIGINAL.switches];

/** The flags of an operation, in the order of its parameters. */
export function flagsOf(operation: Operation): Flag[] {
  const own = Object.entries(operation.params)
    .filter(([key, { only }]) => only !== "mcp" && key !== "dryRun")
    .flatMap(([key, param]) =>
      param.isLong ? withFileFlag(flagOf(key, param)) : flagOf(key, param)
    );
  const common = [
    { ...APPLY, hidden: !previews(operation) },
    { ...ROOT, hidden: operation.root === "none" },
    JSON_FLAG,
    HELP,
  ];
  const shortIsTaken = (short?: string) => own.some((flag) => flag.short === short);
  return own.concat(
    common.map((flag) => shortIsTaken(flag.short) ? { ...flag, short: undefined } : flag),
  );
}

/** Whether the command previews unless it is given `--apply`. */
export function previews({ params }: Operation): boolean {
  return params.dryRun !== undefined && params.dryRun.only !== "mcp";
}

/** Finds the command among the arguments; options may stand before it. */
export function splitCommand(
  args: readonly string[],
  catalog: readonly CatalogEntry[],
): { words: string[]; entry?: CatalogEntry; rest: string[] } {
  const rest = [...args];
  const words: string[] = [];
  const isPrefix = (name: string) => catalog.some(({ command }) => command?.startsWith(`${name} `));
  const named = (name: string) => catalog.find(({ command }) => command === name);
  for (let index = 0; index < rest.length;) {
    const arg = rest[index]!;
    if (arg.startsWith("-")) {
      const isSwitch = SWITCHES.includes(arg.replace(/^--?/, "")) && !isBoolean(rest[index + 1]);
      index += isSwitch || arg.includes("=") || rest[index + 1]?.startsWith("--") ? 1 : 2;
      continue;
    }
    // `work` is a command as well as a group, and takes IDs.
    if (named(words.join(" ")) && /\d/.test(arg)) break;
    const name = [...words, arg].join(" ");
    words.push(...rest.splice(index, 1));
    if (!isPrefix(name)) break;
  }
  return { words, entry: named(words.join(" ")), rest };
}

/** The values of flags and bare words by key, still as text. */
export function parseArguments(
  args: readonly string[],
  { operation, command }: { operation: Operation; command: string },
): Record<string, unknown> {
  const flags = flagsOf(operation).concat(
    ORIGINAL.commands.includes(command) ? ignoredFlags() : [],
  );
  const find = (name: string) =>
    flags.find((flag) => name === `--${flag.name}` || (flag.short && name === `-${flag.short}`));
  const values: Record<string, unknown> = {};
  const words: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index]!;
    if (arg === "--") {
      words.push(...args.slice(index + 1));
      break;
    }
    if (!/^--?[A-Za-z][\w-]*(?:=|$)/.test(arg)) {
      words.push(arg);
      continue;
    }
    const [, name = "", attached] = /^([^=]*)(?:=(.*))?$/s.exec(arg)!;
    const flag = find(name);
    if (!flag) {
      const known = flags.filter(({ hidden }) => !hidden).map(({ name }) => `--${name}`);
      throw new UnknownWord("flag", name, known);
    }
    let value = attached;
    if (flag.placeholder === undefined) {
      value ??= isBoolean(args[index + 1]) ? args[++index] : "true";
      if (!isBoolean(value)) {
        throw usageError(`invalid ${name} ${quote(value)}`, "Give true or false.");
      }
    } else if (value === undefined) {
      value = args[++index];
      if (value === undefined || find(value)) {
        const hint =
          `Write ${name} ${flag.placeholder}, or ${name}=… for a value that looks like a flag.`;
        throw usageError(`missing value for ${name}`, hint);
      }
    }
    values[flag.key] = flag.repeats ? [...values[flag.key] as string[] ?? [], value] : value;
  }
  placeWords(words, values, operation);
  return values;
}

function placeWords(words: string[], values: Record<string, unknown>, operation: Operation): void {
  for (const key of operation.positionals ?? []) {
    if (words.length === 0) return;
    if (operation.params[key]!.json.type === "array") {
      values[key] = [...[values[key] ?? []].flat(), ...words.splice(0)];
    } else values[key] ??= words.shift();
  }
  if (words.length === 0) return;
  throw usageError(`unexpected word ${quote(words[0])}`, "Put quotes around a value with spaces.");
}

function flagOf(key: string, param: Param): Flag {
  const { type, enum: values, items, description = "" } = param.json;
  const choices = values ?? items?.enum;
  return {
    name: param.flag ?? kebabCase(key),
    short: param.short,
    key,
    description,
    placeholder: type === "boolean" ? undefined : param.placeholder ?? choices?.join("|") ?? "TEXT",
    choices,
    repeats: param.repeats || (type === "array" && !param.lastWins),
    isRequired: !param.isOptional,
    hidden: param.hidden,
  };
}

function withFileFlag(flag: Flag): Flag[] {
  const { name, key, repeats } = flag;
  const description = `Read --${name} from a file; - is stdin, as with --${name} -`;
  return [flag, {
    name: `${name}-file`,
    key: `${key}File`,
    description,
    placeholder: "FILE",
    repeats,
    fileFor: key,
  }];
}

function ignoredFlags(): Flag[] {
  const flag = (name: string): Flag => ({ name, key: "ignored", description: "", hidden: true });
  return [
    ...ORIGINAL.switches.map(flag),
    ...ORIGINAL.values.map((name) => ({ ...flag(name), placeholder: "VALUE" })),
  ];
}

function isBoolean(word: string | undefined): boolean {
  return word === "true" || word === "false";
}
