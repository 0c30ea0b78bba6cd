/** Gets the result of each test from a shell command, without the user changing it. */
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { dirname, join, relative } from "pathe";
import { globSync } from "tinyglobby";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { type Call, type Files, type Inlet, reach } from "../reach/reach.ts";
import { readCargo, readDenoLoadErrors, readGo, readTap } from "./printed.ts";
import { readJestJson, readJUnit } from "./report_files.ts";
import { isTestCall, setUpRunners } from "./runners.ts";
import type { Output, TestResult } from "./test_result.ts";

export interface Reporting {
  /** The command to run instead, which may have gained flags. */
  command: string;
  /** The place's variables, and those that the runners need. */
  env: Record<string, string>;
  /** Call it after the run. Gives `undefined` if the tests cannot be counted. */
  read: Reader;
}

interface Place {
  cwd: string;
  /** Added to the environment of this process. */
  env: Record<string, string>;
  /** A folder outside the tree, which the caller removes after `read`. Runs may share it. */
  scratch: string;
}

type Reader = (output: Output) => TestResult[] | undefined;

const MAX_MESSAGE = 2000;
/** Between double quotes, sh or cmd.exe would still give these a meaning. */
const UNQUOTABLE = /["$`%]/;

/** Call it just before each run. */
export function planReporting(step: { command: string; report?: string }, place: Place): Reporting {
  const cwd = host.realPath(place.cwd);
  const real = { ...place, cwd: absolutePath(cwd), scratch: absolutePath(place.scratch) };
  const { command, env, read } = step.report === undefined
    ? planForRunners(step.command, real)
    : { command: step.command, env: {}, read: reportReader(absolutePath(step.report, real.cwd)) };
  return {
    command,
    env: { ...place.env, ...env },
    read: ({ stdout, stderr }) => {
      const results = read({ stdout: plain(stdout), stderr: plain(stderr) });
      const roots = [real.cwd, absolutePath(place.cwd)];
      return results?.map((result) => portable(result, roots));
    },
  };
}

/** A report that the run did not write is left from an earlier one. */
function reportReader(path: string): Reader {
  const before = host.stat(path)?.signature;
  return () => host.stat(path)?.signature === before ? undefined : readReport(path, readJUnit);
}

function planForRunners(command: string, place: Place): Reporting {
  const found = reach(command, place.cwd, filesBelow(place.cwd));
  const folder = join(place.scratch, `results-${crypto.randomUUID()}`);
  const env: Record<string, string> = {};
  const insertions: (Inlet & { flags: string[] })[] = [];
  const origins = new Map<string, string>();
  host.makeFolder(folder);
  if (!UNQUOTABLE.test(folder)) {
    setUpRunners({
      ...found,
      folder,
      env,
      read: readIfThere,
      inherited: (name) => place.env[name] ?? host.env(name) ?? "",
      addFlags: ({ inlet, args }, ...flags) => {
        if (!inlet || args.includes("--") || args.includes("-args")) return false;
        return insertions.push({ ...inlet, flags }) > 0;
      },
      reportFor: (call, ending) => {
        const path = join(folder, `${origins.size}${ending}`);
        origins.set(path, call.folder);
        return path;
      },
    });
  }
  for (const { offset, separator, flags } of insertions.sort((a, b) => b.offset - a.offset)) {
    const words = flags.map((flag) => ` "${flag}"`).join("");
    command = command.slice(0, offset) + separator + words + command.slice(offset);
  }
  const read: Reader = (output) => {
    const reports = host.readFolder(folder).map(({ name }) => join(folder, name))
      .map((path) => readRunnerReport(path, origins.get(path) ?? place.cwd));
    const known = [...reports, ...readPrinted(found.calls, output)].filter((one) => !!one);
    if (known.length === 0) return readTap(output.stdout) ?? readCargo(output);
    // A runner that broke down has said why on stderr alone.
    return known.flat().map((result) => ({ ...result, message: result.message ?? output.stderr }));
  };
  return { command, env, read };
}

function readPrinted(calls: Call[], output: Output): (TestResult[] | undefined)[] {
  const runs = (program: string) => calls.some((call) => isTestCall(call, program));
  const go = runs("go") ? readGo(output) : undefined;
  // Without -v, go names only the packages.
  const isMute = go?.length === 0 && /^ok[^[]*$/m.test(output.stdout.replace(/.*no tests.*/g, ""));
  return [
    isMute ? undefined : go,
    runs("cargo") ? readCargo(output) : undefined,
    runs("deno") ? readDenoLoadErrors(output) : undefined,
  ];
}

function readRunnerReport(path: string, origin: string): TestResult[] | undefined {
  const readLines = (text: string) =>
    text.split("\n").filter(Boolean).map((one) => JSON.parse(one));
  const parse = { xml: readJUnit, json: readJestJson, jsonl: readLines }[path.split(".").at(-1)!];
  const results = parse && readReport(path, parse);
  return results?.map((one) => ({ ...one, file: one.file && absolutePath(one.file, origin) }));
}

function readReport(path: string, parse: (text: string) => TestResult[]): TestResult[] | undefined {
  const text = readIfThere(path);
  try {
    return text === undefined ? undefined : parse(text);
  } catch {
    // A run that was ended leaves half a report.
    return undefined;
  }
}

/** The result without what differs between two checkouts. The first root is the real path. */
function portable({ file, name, status, message }: TestResult, roots: string[]): TestResult {
  const spellings = roots.flatMap((root) => [pathToFileURL(root).href, root, nativePath(root)])
    .sort((a, b) => b.length - a.length);
  const local = (text: string) =>
    spellings.reduce(
      (rest, root) =>
        rest.replaceAll(`${root}/`, "").replaceAll(`${root}\\`, "").replaceAll(root, "."),
      text,
    );
  const path = file && relative(roots[0]!, absolutePath(file, roots[0]));
  const said = status === "failed" && local(plain(message ?? "")).trim().slice(0, MAX_MESSAGE);
  return {
    ...path && { file: path },
    name: path && name === file ? path : local(name),
    status,
    ...said && { message: said },
  };
}

function plain(text: string): string {
  return stripVTControlCharacters(text).replaceAll("\r\n", "\n");
}

function filesBelow(cwd: string): Files {
  let packages: string[] | undefined;
  const options = { cwd, ignore: ["**/node_modules"], deep: 4, followSymbolicLinks: false };
  return {
    read: readIfThere,
    packages: () =>
      packages ??= [
        ...new Set(
          globSync("**/{package.json,deno.json,deno.jsonc}", options)
            .map((path) => dirname(join(cwd, path))),
        ),
      ],
  };
}

function readIfThere(path: string): string | undefined {
  try {
    return new TextDecoder().decode(host.readFile(path));
  } catch {
    // Any word of a command may be tried as a path.
    return undefined;
  }
}
