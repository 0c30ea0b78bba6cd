/** Follows a shell command through scripts, tasks and Makefiles to the programs that it starts. */
import { parse } from "jsonc-parser";
import { dirname, join } from "pathe";
import { isObject } from "../../base/json.ts";
import { absolutePath } from "../../host/mod.ts";
import { expand, parseMakefile, type Statement, statementsFor } from "./makefile.ts";
import { type ScriptCall, scriptCallOf } from "./script_calls.ts";
import { operands, optionValues, programName, simpleCommands } from "./shell.ts";

export interface Files {
  read(path: string): string | undefined;
  /** The folders that hold a `package.json` or a `deno.json`. */
  packages(): string[];
}

export interface Call {
  program: string;
  args: string[];
  /** The whole command, with the variables and wrappers before the program. */
  words: string[];
  folder: string;
  /** The file that it runs, if that is a script. */
  script?: string;
  inlet?: Inlet;
}

/** Where in the outermost command an argument can be put, behind `separator`, to reach a call. */
export interface Inlet {
  offset: number;
  separator: string;
}

export interface Reach {
  calls: Call[];
  /** Each script or task that would run if it were there, such as `pretest`. */
  scripts: { path: string; name: string; isInEveryWorkspace: boolean }[];
  /** The statements that take part, by Makefile. */
  makefiles: { path: string; statements: Statement[]; goals: string[] }[];
}

interface Place {
  folder: string;
  /** What is being followed, so that a circle ends. */
  trail: string[];
}

const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const PREAMBLE = /^(?:\w+=.*|if|then|elif|else|do|while|until|[!{])$/s;
/** Programs that start the command which follows their own options. */
const WRAPPER =
  /^(?:env|exec|time|timeout|nice|cross-env|dotenv|xvfb-run|c8|nyc|npx|bunx|corepack|uvx?|poetry|pdm|pipenv|hatch|coverage)$/;
const WRAPPED =
  /^(?:npm|pnpm|yarn|make|node|tsx|deno|python|(?:ba)?sh|go|cargo|vitest|jest|mocha|pytest)$/;
const SHELL = /^(?:ba|z|da)?sh$/;
const INTERPRETER = /^(?:node|tsx|ts-node|zx|bun|deno|python|ruby|perl|pwsh|source|\.)$/;
const INTERPRETER_OPTION = /^(?:-r|--require|--import|--loader|--config|-[WXo])$/;

export function reach(command: string, folder: string, files: Files): Reach {
  const walk = new Walk(files);
  // A word that is put into a here-document would be text.
  const inletAt = (offset: number) => /<</.test(command) ? undefined : { offset, separator: "" };
  walk.line(command, { folder, trail: [] }, inletAt);
  return walk.found;
}

/** The object in a JSON file that may have comments and faults. */
export function jsonObject(text: string | undefined): Record<string, unknown> {
  const value: unknown = parse(text?.replace(/^\uFEFF/, "") ?? "");
  return isObject(value) ? value : {};
}

class Walk {
  readonly found: Reach = { calls: [], scripts: [], makefiles: [] };

  constructor(private readonly files: Files) {}

  line(text: string, place: Place, inletAt?: (end: number) => Inlet | undefined): void {
    const folders = [place.folder];
    for (const { words, end } of simpleCommands(text)) {
      const folder = folders.at(-1)!;
      if (words[0] === "(") folders.push(folder);
      else if (words[0] === ")") folders.splice(Math.max(1, folders.length - 1));
      else if (words[0] === "cd") folders.splice(-1, 1, resolve(folder, words.at(-1)!));
      else this.command(words, words, { ...place, folder }, inletAt?.(end));
    }
  }

  private command(rest: string[], words: string[], place: Place, inlet?: Inlet): void {
    const [first, ...args] = rest;
    if (first === undefined) return;
    const program = programName(first);
    const isModule = program === "python" && args.includes("-m");
    const inner = PREAMBLE.test(first)
      ? args
      : isModule
      ? args.slice(args.indexOf("-m") + 1)
      : WRAPPER.test(program)
      ? wrappedCommand(args)
      : undefined;
    if (inner) return this.command(inner, words, place, inlet);

    const script = scriptOf(first, args);
    const path = script && resolve(place.folder, script);
    this.found.calls.push({ program, args, words, folder: place.folder, script: path, inlet });
    const scriptCall = scriptCallOf(program, args);
    if (scriptCall) {
      // `yarn jest` and `pnpm exec jest` run a package's program.
      if (this.scripts(scriptCall, place, inlet) || program === "deno") return;
      this.command(wrappedCommand(args), words, place, inlet);
    } else if (/^g?make$/.test(program)) this.make(args, place);
    else if (program === "concurrently") {
      for (const arg of args) this.line(arg.replace(/^(p?npm|yarn):/, "$1 run "), place);
    } else if (SHELL.test(program) && !path) this.line(optionValues(args, /c$/)[0] ?? "", place);
    else if (path && script !== first && /node_modules\//.test(script)) {
      this.command(args.slice(args.indexOf(script)), words, place, inlet);
    } else if (path && !place.trail.includes(path)) {
      const text = this.files.read(path) ?? "";
      const isShell = SHELL.test(program) || /\.sh$/.test(path) || /^#!.*\b(?:ba)?sh\b/.test(text);
      if (isShell) this.line(text, { ...place, trail: [...place.trail, path] });
    }
  }

  /** Gives whether any such script exists. */
  private scripts(call: ScriptCall, place: Place, inlet?: Inlet): boolean {
    const start = resolve(place.folder, call.folder ?? ".");
    const folders = call.workspaces ? this.workspaces(call.workspaces, start) : [start];
    const passedOn = inlet && folders.length === 1 && call.separator !== undefined
      ? { ...inlet, separator: inlet.separator + call.separator }
      : undefined;
    const isInEveryWorkspace = call.workspaces?.length === 0;
    let exists = false;
    for (const folder of folders) {
      for (const { path, scripts } of this.manifestsFor(folder)) {
        const wanted = call.names.flatMap((name) => matching(name, Object.keys(scripts)));
        for (const name of new Set(wanted.flatMap((name) => [`pre${name}`, name, `post${name}`]))) {
          this.found.scripts.push({ path, name, isInEveryWorkspace });
          const key = `${path} ${name}`;
          const task = isObject(scripts[name]) ? scripts[name] : { command: scripts[name] };
          exists ||= name in scripts;
          if (!(name in scripts) || place.trail.includes(key)) continue;
          const inside = { folder: dirname(path), trail: [...place.trail, key] };
          const names = Array.isArray(task.dependencies) ? task.dependencies.map(String) : [];
          this.scripts({ names, forwarded: [] }, inside);
          const isMain = wanted.includes(name);
          const text = [task.command, ...isMain ? call.forwarded : []].join(" ").trimEnd();
          this.line(text, inside, (end) => isMain && end === text.length ? passedOn : undefined);
        }
      }
    }
    return exists;
  }

  private workspaces(chosen: string[], start: string): string[] {
    const all = this.files.packages().filter((folder) => !/(?:^|\/)_*fixtures_*\//.test(folder));
    const isNamed = (folder: string, word: string) =>
      folder === resolve(start, word) ||
      jsonObject(this.files.read(join(folder, "package.json"))).name === word;
    const named = chosen.map((word) => all.find((folder) => isNamed(folder, word)));
    // A filter that is no plain name may match any.
    return named.length > 0 && named.every((folder) => folder !== undefined)
      ? named
      : all.filter((folder) => folder !== start);
  }

  /** The manifests from a folder up to the first that has one, with those that are not there. */
  private manifestsFor(folder: string): { path: string; scripts: Record<string, unknown> }[] {
    const manifests = MANIFESTS.map((name) => {
      const path = join(folder, name);
      const text = this.files.read(path);
      const scripts = jsonObject(text)[name === "package.json" ? "scripts" : "tasks"];
      return { path, text, scripts: isObject(scripts) ? scripts : {} };
    });
    const isLast = dirname(folder) === folder || manifests.some(({ text }) => text !== undefined);
    return isLast ? manifests : [...manifests, ...this.manifestsFor(dirname(folder))];
  }

  private make(args: string[], place: Place): void {
    const folder = optionValues(args, /^(?:-C|--directory)$/).reduce(resolve, place.folder);
    const goals = operands(args, /^-[Cf]$/).filter((word) => !/=|^\d+$/.test(word));
    const key = `${folder} make ${goals}`;
    if (place.trail.includes(key)) return;
    const named = optionValues(args, /^(?:-f|--file)$/);
    const paths = new Set((named.length ? named : MAKEFILES).map((name) => resolve(folder, name)));
    const byFile = new Map<string, Statement[]>();
    for (const path of paths) {
      const statements = parseMakefile(this.files.read(path) ?? "");
      byFile.set(path, statements);
      const included = statements.flatMap(({ kind, names }) => kind === "include" ? names : []);
      for (const name of included) paths.add(resolve(folder, expand(name, statements)));
    }
    const all = [...byFile.values()].flat();
    const needed = statementsFor(all, goals);
    for (const [path, own] of byFile) {
      const statements = own.filter((one) => needed.includes(one));
      this.found.makefiles.push({ path, statements, goals });
    }
    for (const { body } of needed.filter(({ kind }) => kind === "target")) {
      for (const line of expand(body, all).split("\n")) {
        this.line(line.replace(/^[\s@+-]+/, ""), { folder, trail: [...place.trail, key] });
      }
    }
  }
}

/** The command behind a wrapper's own options. A familiar program tells a flag from an option. */
function wrappedCommand(args: string[]): string[] {
  const isFamiliar = (word: string) => WRAPPED.test(programName(word));
  const start = args.findIndex((arg, index) => {
    const before = args[index - 1] ?? "";
    if (/^(?:-.*|\d+\w?|run|exec|dlx|x)$/.test(arg) || /^--(?:with|package)$/.test(before)) {
      return false;
    }
    return isFamiliar(arg) || !/^--?\w[^=]*$/.test(before) || !args.slice(index).some(isFamiliar);
  });
  return start < 0 ? [] : args.slice(start);
}

function scriptOf(first: string, args: string[]): string | undefined {
  const program = programName(first);
  if (!SHELL.test(program) && !INTERPRETER.test(program)) {
    return first.includes("/") && !first.includes("node_modules/") ? first : undefined;
  }
  const [word, next] = operands(args, INTERPRETER_OPTION);
  const options = args.slice(0, word === undefined ? undefined : args.indexOf(word));
  const noScript = SHELL.test(program) ? /^-\w*c$/ : /^(?:-[cep]|--(?:eval|check|test|run))$/;
  if (options.some((option) => noScript.test(option))) return undefined;
  return word === "run" ? next : word;
}

function matching(pattern: string, names: string[]): string[] {
  if (!pattern.includes("*")) return [pattern];
  const parts = pattern.split(/\*+/);
  return names.filter((name) => name.startsWith(parts[0]!) && name.endsWith(parts.at(-1)!));
}

function resolve(folder: string, path: string): string {
  return absolutePath(path, folder);
}
