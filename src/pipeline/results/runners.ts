/** How each of the usual runners is made to tell its results. */
import { pathToFileURL } from "node:url";
import { dirname, join } from "pathe";
import { host } from "../../host/mod.ts";
import type { Call, Reach } from "../reach/reach.ts";
import { optionValues } from "../reach/shell.ts";
import { ADDED_OPTIONS, HAS_REPORTER, PRELOAD, REPORTER } from "./node_hooks.ts";

/** The run that is being prepared. */
interface Setup extends Reach {
  /** Where reports go. Those that end in `.xml`, `.json` and `.jsonl` are read. */
  folder: string;
  /** The variables to set. */
  env: Record<string, string>;
  inherited(name: string): string;
  read(path: string): string | undefined;
  /** Gives whether the flags can reach the call. */
  addFlags(call: Call, ...flags: string[]): boolean;
  /** The path for a new report, whose relative paths start from the call's folder. */
  reportFor(call: Call, ending: ".xml" | ".json"): string;
}

export function setUpRunners(setup: Setup): void {
  for (const setUp of [setUpNode, setUpPytest, setUpDeno, setUpGo]) setUp(setup);
}

export function isTestCall(call: Call, program: string): boolean {
  return call.program === program && call.args.find((arg) => !/^[-+]/.test(arg)) === "test";
}

function setUpNode(setup: Setup): void {
  const { calls, env } = setup;
  const packaged = calls.filter(({ program }) => /^(?:jest|vitest|mocha)$/.test(program));
  const builtIn = calls.filter(({ program, args, script }) =>
    /^(?:node|tsx)$/.test(program) &&
    (args.includes("--test") || /["']node:test["']/.test(script && setup.read(script) || ""))
  );
  const isSandboxed = calls.some((call) => mentions(call, /^--(?:experimental-)?permission/));
  if (isSandboxed || packaged.length + builtIn.length === 0) return;

  const preload = writeHook(setup, "preload.cjs", PRELOAD);
  const options = [
    `--require "${preload}"`,
    ...reporterOptions(builtIn, setup),
  ];
  env[ADDED_OPTIONS] = options.join(" ");
  env.NODE_OPTIONS = `${setup.inherited("NODE_OPTIONS")} ${env[ADDED_OPTIONS]}`.trim();

  // A command that sets the variable itself shuts the hook out.
  for (const call of packaged.filter((call) => mentions(call, /^NODE_OPTIONS=/))) {
    if (call.program === "mocha" || mentions(call, /^--(?:json|output-?file|reporter)/i)) continue;
    const report = setup.reportFor(call, ".json");
    const flags = call.program === "jest"
      ? ["--json", `--outputFile=${report}`]
      : ["--reporter=default", "--reporter=json", `--outputFile.json=${report}`];
    setup.addFlags(call, ...flags);
  }
}

/** What lies in a `node_modules` does not count towards the project's coverage. */
function writeHook({ folder }: Setup, name: string, code: string): string {
  const path = join(folder, "node_modules", name);
  host.makeFolder(dirname(path));
  host.writeFile(path, code);
  return path;
}

/** Node refuses to start unless it has one reporter and no destination, or as many of each. */
function reporterOptions(calls: Call[], setup: Setup): string[] {
  const styles = new Set(calls.map((call) => {
    const count = (option: RegExp) => optionValues(call.args, option).length;
    if (mentions(call, /^\$|^NODE_OPTIONS=|config-file/)) return "unknown";
    if (count(/^--test-reporter$/) === 0) return "unnamed";
    return count(/^--test-reporter-destination$/) === 0 ? "named" : "directed";
  }));
  const isTaken = setup.inherited("NODE_OPTIONS").includes("--test-reporter");
  if (styles.size !== 1 || styles.has("unknown") || isTaken) return [];
  const path = writeHook(setup, "reporter.mjs", REPORTER);
  const reporter = `--test-reporter=${pathToFileURL(path).href}`;
  if (styles.has("unnamed")) return [reporter];
  setup.env[HAS_REPORTER] = "1";
  const destination = "--test-reporter-destination=stdout";
  return styles.has("named") ? [reporter, destination, destination] : [reporter, destination];
}

/** A pytest that the tests start writes the same file, but the outer one writes last. */
function setUpPytest(setup: Setup): void {
  const calls = setup.calls.filter(({ program }) => program === "pytest");
  const inherited = setup.inherited("PYTEST_ADDOPTS");
  const ownReport = /junit-?xml/;
  if (!calls[0] || ownReport.test(inherited) || calls.some((call) => mentions(call, ownReport))) {
    return;
  }
  // Only this family of the format names the file.
  const flagsFor = (call: Call) => [
    "--override-ini=junit_family=xunit1",
    `--junitxml=${setup.reportFor(call, ".xml")}`,
  ];
  const [unreached] = calls.filter((call) => !setup.addFlags(call, ...flagsFor(call)));
  if (!unreached) return;
  setup.env.PYTEST_ADDOPTS = `${inherited} "${flagsFor(unreached).join('" "')}"`.trim();
}

function setUpDeno(setup: Setup): void {
  for (const call of setup.calls.filter((call) => isTestCall(call, "deno"))) {
    if (mentions(call, /^--junit-path/)) continue;
    setup.addFlags(call, `--junit-path=${setup.reportFor(call, ".xml")}`);
  }
}

/** `-v` keeps the output readable, and unlike `-json` it leaves `go env` and `go list` alone. */
function setUpGo(setup: Setup): void {
  const quiet = setup.calls.filter((call) => isTestCall(call, "go") && !isVerboseGo(call));
  const unreached = quiet.filter((call) => !setup.addFlags(call, "-v"));
  const isTaken = setup.makefiles.some(({ path }) => setup.read(path)?.includes("GOFLAGS"));
  if (unreached.length === 0 || isTaken) return;
  setup.env.GOFLAGS = `${setup.inherited("GOFLAGS") || savedGoFlags(setup)} -v`.trim();
}

function isVerboseGo(call: Call): boolean {
  return mentions(call, /^--?(?:v|json)$/);
}

/** What `go env -w` stored, which the variable would hide. */
function savedGoFlags({ inherited, read }: Setup): string {
  const home = inherited("HOME");
  const settings = [inherited("XDG_CONFIG_HOME"), inherited("APPDATA"), `${home}/.config`]
    .concat(`${home}/Library/Application Support`).filter(Boolean);
  const paths = inherited("GOENV") ? [inherited("GOENV")] : settings.map((at) => `${at}/go/env`);
  return /^GOFLAGS=(.*)/m.exec(paths.map(read).join("\n"))?.[1] ?? "";
}

function mentions({ words }: Call, pattern: RegExp): boolean {
  return words.some((word) => pattern.test(word));
}
