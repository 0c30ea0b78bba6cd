/** Reads the command lines of npm and its like: which scripts do they run, and in which packages? */
import { operands, optionValues } from "./shell.ts";

export interface ScriptCall {
  /** These may hold `*`. */
  names: string[];
  folder?: string;
  /** The names or folders of the workspaces that it runs in. An empty list means all. */
  workspaces?: string[];
  /** The arguments that are passed on to the script. */
  forwarded: string[];
  /** What must stand before one more argument for it to be passed on too, if it can be. */
  separator?: string;
}

const FOLDER = /^(?:--prefix|-C|--dir|--cwd)$/;
const WORKSPACE = /^(?:-w|--workspace|--filter|-F|--scope)$/;
const WITH_VALUE = new RegExp(`${FOLDER.source}|${WORKSPACE.source}|^(?:--loglevel|--config)$`);
const ALL_WORKSPACES = /^(?:--?ws|--workspaces(?:=true)?|-r|--recursive)$/;

export function scriptCallOf(program: string, args: readonly string[]): ScriptCall | undefined {
  const dashes = args.includes("--") ? args.indexOf("--") : args.length;
  const own = args.slice(0, dashes);
  // For pnpm, -w means the workspaces' root and has no value.
  const words = operands(own.filter((arg) => program !== "pnpm" || arg !== "-w"), WITH_VALUE);
  if (/^(?:npm-run-all2?|run-[sp])$/.test(program)) return { names: words, forwarded: [] };
  if (/^(?:turbo|lerna|nx)$/.test(program)) {
    const names = [...words, ...optionValues(own, /^--targets?$/)];
    return { names, workspaces: [], forwarded: [] };
  }
  const isRun = /^(?:npm|pnpm|yarn|bun)$/.test(program) ||
    (program === "deno" && words[0] === "task") || (program === "node" && own[0] === "--run");
  if (!isRun) return undefined;

  const chosen = optionValues(own, WORKSPACE);
  if (words[0] === "workspace") chosen.push(...words.splice(0, 2).slice(1));
  const word = words.find((word) => !/^(?:run|run-script|task|workspaces|foreach)$/.test(word));
  if (!word) return undefined;
  const position = args.indexOf(word);
  const needsDashes = program === "npm" || program === "node";
  const runsInAll = words[0] === "workspaces" ||
    (needsDashes ? own : own.slice(0, position)).some((arg) => ALL_WORKSPACES.test(arg));
  return {
    names: [/^(?:t|tst|it|cit)$/.test(word) && word === words[0] ? "test" : word],
    folder: optionValues(own, FOLDER)[0],
    workspaces: runsInAll || chosen.length > 0 ? chosen : undefined,
    forwarded: args.slice((needsDashes ? dashes : position) + 1),
    separator: needsDashes && dashes === args.length ? " --" : "",
  };
}
