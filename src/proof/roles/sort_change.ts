/** Sorts the files of a change into tests, harness, documentation and code. */
// It is called for every path of a tree, and is several times as fast as pathe's.
import { dirname } from "node:path/posix";
import { basename, join } from "pathe";
import { tidyPath } from "../../host/mod.ts";
import { type Call, jsonObject, type Reach, reach } from "../../pipeline/reach/reach.ts";
import { optionValues } from "../../pipeline/reach/shell.ts";
import { compareParts } from "./harness_parts.ts";
import {
  isDocument,
  isManifest,
  isPipelineFile,
  isRunnerHook,
  isRunnerSettings,
  isUsualTest,
  isWorkflow,
  type Matcher,
  matcher,
  SETTINGS_BY_PROGRAM,
} from "./usual_names.ts";

/** A git tree. Its paths start from the repository's top. */
export interface Side {
  paths: readonly string[];
  read(path: string): Promise<string | undefined>;
}

interface Change {
  changed: readonly string[];
  base: Side;
  work: Side;
}

interface CheckedProject {
  /** `""` or `"packages/a/"`. */
  prefix: string;
  /** The commands of the checks, both the base's and the work's. */
  commands: readonly string[];
  /** The pipeline's patterns, relative to the project. `tests` replaces the usual names there. */
  tests?: readonly string[];
  /** Tests beside the usual names. */
  moreTests?: readonly string[];
  protect?: readonly string[];
}

export interface HarnessChange {
  path: string;
  /** Such as `the script "test" in package.json`. */
  what: string;
  /** It only adds to the harness. */
  isNew: boolean;
}

/** Each changed path is in one of these. */
interface SortedChange {
  tests: string[];
  docs: string[];
  code: string[];
  harness: HarnessChange[];
}

const LOADING_OPTION =
  /^(?:-[cr]|--(?:config|require|import|loader|env-file|test-reporter|preload|setup\w*|rcfile))$/;
const LOADING_KEY =
  /\b(?:setupFiles\w*|globalSetup|require|test(?:Environment|Runner|Sequencer))["']?\s*:\s*(\[[^\]]*\]|\S+)/g;

export async function sortChange(change: Change, project: CheckedProject): Promise<SortedChange> {
  const harness = await Harness.of(change, project);
  const isTest = testMatcher(project);
  const sorted: SortedChange = { tests: [], docs: [], code: [], harness: [] };
  for (const path of change.changed) {
    const found = await harness.changeIn(path, { isTest: isTest(path) });
    if (found) sorted.harness.push(found);
    else sorted[isTest(path) ? "tests" : isDocument(path) ? "docs" : "code"].push(path);
  }
  return sorted;
}

export function testMatcher(project: CheckedProject): Matcher {
  const isNamed = matcher(project.tests ?? project.moreTests ?? []);
  const isTest = (path: string) => isNamed(path) || !project.tests && isUsualTest(path);
  return inProject(project, isTest, isUsualTest);
}

class Harness {
  private readonly isProtected: Matcher;
  private readonly isHook: Matcher;
  /** The folders that the checks run in or name. */
  private readonly folders: string[];
  private readonly baseFolders: Set<string>;
  private readonly manifests: string[];

  static async of(change: Change, project: CheckedProject): Promise<Harness> {
    const sides = [change.base, change.work];
    const both = merged(await Promise.all(sides.map((side) => reachIn(side, project))));
    const loaded = await Promise.all(sides.map((side) => loadedFiles(side, both.calls)));
    return new Harness(change, project, both, new Set(loaded.flat()));
  }

  private constructor(
    private readonly change: Change,
    project: CheckedProject,
    private readonly reached: Reach,
    private readonly loaded: Set<string>,
  ) {
    this.isProtected = inProject(project, matcher(project.protect ?? []), () => false);
    this.isHook = inProject(project, isRunnerHook, isRunnerHook);
    const named = reached.calls.flatMap(({ folder, args }) =>
      [".", ...args.filter((arg) => arg.startsWith(".."))].map((path) =>
        tidyPath(join(folder, path))
      )
    );
    this.folders = [...new Set([tidyPath(project.prefix), ...named])];
    this.manifests = change.changed.filter(isManifest);
    this.baseFolders = new Set([...new Set(change.base.paths.map(dirname))].flatMap(foldersDownTo));
  }

  async changeIn(
    path: string,
    { isTest }: { isTest: boolean },
  ): Promise<HarnessChange | undefined> {
    const whole = (kind: string) => (
      { path, what: `${kind} ${path}`, isNew: !this.change.base.paths.includes(path) }
    );
    if (this.isProtected(path)) return whole("the protected file");
    if (isPipelineFile(path)) return whole("the file");
    if (isWorkflow(path)) return whole("the workflow");
    if (this.isHook(path) && this.bearsOnChecks(path)) return whole("the test runner's hook");
    if (this.isInNewPackage(path) || (isTest && this.isFixture(path))) return undefined;
    if (!isTest && await this.isNamedScript(path)) return whole("the script");
    if (this.bearsOnChecks(path) && await this.isSettings(path)) return whole("the settings in");
    if (!isTest && this.loaded.has(path) && !isProductPath(path)) return whole("the setup in");
    if (!this.bearsOnChecks(path) && !this.isReached(path)) return undefined;

    const parts = await compareParts(path, this.change, this.reached);
    if (!parts || parts.changed.length === 0) return undefined;
    return { path, what: `${parts.changed.join(" and ")} in ${path}`, isNew: parts.isNew };
  }

  /** Settings hold for their folder and all below it. */
  private bearsOnChecks(path: string): boolean {
    const own = dirname(path.replace(/\.(?:cargo|config)\/|node_modules\/.*\//, ""));
    return this.folders.some((folder) => isWithin(own, folder) || isWithin(folder, own));
  }

  private isReached(path: string): boolean {
    return [...this.reached.scripts, ...this.reached.makefiles].some((one) => one.path === path);
  }

  /** A sample project that tests work on has settings too. */
  private isFixture(path: string): boolean {
    const sample = /^.*(?:^|\/)(?:_*fixtures_*|test[-_]?data)(?=\/)/.exec(path)?.[0];
    return !!sample && !this.folders.some((folder) => isWithin(folder, sample));
  }

  /** A new package has no old tests to hide, unless it is the very thing that a check asks for. */
  private isInNewPackage(path: string): boolean {
    const top = foldersDownTo(dirname(path)).find((folder) => !this.baseFolders.has(folder));
    if (!top || !this.manifests.some((manifest) => isWithin(manifest, top))) return false;
    const { calls, scripts, makefiles } = this.reached;
    if (scripts.some((one) => one.isInEveryWorkspace && isWithin(one.path, top))) return true;
    const used = calls.flatMap(({ folder, script }) => [folder, script ?? "."])
      .concat([...scripts, ...makefiles].map((one) => one.path), [...this.loaded]);
    return !used.some((one) => isWithin(one, top));
  }

  /** A check may also run the program that is being built, which is code. */
  private async isNamedScript(path: string): Promise<boolean> {
    const isNamed = ({ script }: Call) =>
      script === path || script === path.replace(/(?:\/index)?\.[cm]?js$/, "");
    const call = this.reached.calls.find(isNamed);
    if (!call || isProductPath(path)) return false;
    const { main, bin } = jsonObject(
      await this.change.base.read(join(call.folder, "package.json")),
    );
    const entries = [main, ...typeof bin === "string" ? [bin] : Object.values(bin ?? {})];
    return !entries.some((entry) => typeof entry === "string" && join(call.folder, entry) === path);
  }

  private async isSettings(path: string): Promise<boolean> {
    const { base, work } = this.change;
    if (isRunnerSettings(path)) return true;
    if (this.reached.calls.some(({ program }) => SETTINGS_BY_PROGRAM.get(program)?.(path))) {
      return true;
    }
    if (basename(path) === "go.mod") {
      // A new module takes its folder out of `./...`.
      const holdsTests = (one: string) => one.endsWith("_test.go") && isWithin(one, dirname(path));
      return !base.paths.includes(path) && base.paths.some(holdsTests);
    }
    if (!basename(path).startsWith("vite.config.")) return false;
    return /\btest\b/.test(`${await base.read(path)} ${await work.read(path)}`);
  }
}

/** `reach` cannot wait for a file, so it starts again until it has all that it asks for. */
async function reachIn(side: Side, { prefix, commands }: CheckedProject): Promise<Reach> {
  const present = new Set(side.paths);
  const manifests = side.paths.filter((path) =>
    /(?:^|\/)(?:package\.json|deno\.jsonc?)$/.test(path)
  );
  const packages = [...new Set(manifests.map(dirname))];
  const texts = new Map<string, string | undefined>();
  while (true) {
    const lacking = new Set<string>();
    const read = (path: string) => {
      if (present.has(path) && !texts.has(path)) lacking.add(path);
      return texts.get(path);
    };
    const files = { read, packages: () => packages };
    const found = commands.map((command) => reach(command, tidyPath(prefix), files));
    if (lacking.size === 0) return merged(found);
    for (const path of lacking) texts.set(path, await side.read(path));
  }
}

function merged(all: Reach[]): Reach {
  return {
    calls: all.flatMap(({ calls }) => calls),
    scripts: all.flatMap(({ scripts }) => scripts),
    makefiles: all.flatMap(({ makefiles }) => makefiles),
  };
}

/** The files that the commands' options and the runners' settings load before the tests. */
async function loadedFiles(side: Side, calls: Call[]): Promise<string[]> {
  const loaded = calls.filter(({ program }) =>
    !/^(?:[ef]?grep|cp|rm|wc|test|diff|\[)$/.test(program)
  )
    .flatMap(({ folder, args }) =>
      optionValues(args, LOADING_OPTION).map((one) => join(folder, one))
    );
  const folders = new Set(calls.map(({ folder }) => folder));
  for (const path of side.paths.filter((path) => folders.has(dirname(path)))) {
    if (!isRunnerSettings(path) && !/(?:package\.json|vite\.config\.\w+)$/.test(path)) continue;
    const text = await side.read(path) ?? "";
    // In a manifest, "require" is also a condition of the exports.
    const settings = path.endsWith("package.json")
      ? JSON.stringify(["jest", "mocha", "ava"].map((key) => jsonObject(text)[key]))
      : text;
    for (const [, list] of settings.matchAll(LOADING_KEY)) {
      const names = list!.replaceAll("<rootDir>", ".").match(/[\w./-]+\.\w+/g) ?? [];
      loaded.push(...names.map((name) => join(dirname(path), name)));
    }
  }
  return loaded;
}

function isProductPath(path: string): boolean {
  return /(?:^|\/)(?:src|lib|app|bin|cmd)\//.test(path) &&
    !/test|spec|check|verif|valid|lint|setup|config|\bci\b/i.test(basename(path));
}

function inProject({ prefix }: CheckedProject, inside: Matcher, outside: Matcher): Matcher {
  return (path) => path.startsWith(prefix) ? inside(path.slice(prefix.length)) : outside(path);
}

function isWithin(path: string, folder: string): boolean {
  return folder === "." || `${path}/`.startsWith(`${folder}/`);
}

/** For `a/b`, these are `a` and `a/b`. */
function foldersDownTo(folder: string): string[] {
  return folder === "." ? [] : [...foldersDownTo(dirname(folder)), folder];
}
