/** Files of which only a part is harness, and how to find that part. */
import { basename } from "pathe";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { parse as parseYaml } from "yaml";
import { groupBy } from "../../base/groups.ts";
import { isObject } from "../../base/json.ts";
import { defaultGoal, parseMakefile } from "../../pipeline/reach/makefile.ts";
import { jsonObject, type Reach } from "../../pipeline/reach/reach.ts";

interface Part {
  /** Such as `the script "test"`. */
  what: string;
  value: unknown;
  /** One more of these hides nothing. */
  mayBeAdded?: boolean;
}

type Format = (text: string) => Part[];

/** A piece of a text. Those with a `what` are harness. */
interface Block {
  text: string;
  what?: string;
  value?: string;
}

const NPM_PLACEHOLDER = "no test specified";
const RUNNERS = ["jest", "vitest", "mocha", "ava", "tap", "tape", "tsx", "c8", "nyc", "node"];
const PACKAGE_LISTS = ["dependencies", "devDependencies", "overrides", "resolutions", "bin"];
const RUN_SETTING =
  /^\s*["']?(script-?shell|shell-?emulator|ignore-?scripts|enable-?pre-?post-?scripts|node-?options|if-present|workspaces?|include-?workspace-?root|filter|bail|yarn-?path)\b/i;

/** What differs in the file's harness. Gives `undefined` for a file of no such kind. */
export async function compareParts(
  path: string,
  sides: Record<"base" | "work", { read(path: string): Promise<string | undefined> }>,
  reached: Reach,
): Promise<{ changed: string[]; isNew: boolean } | undefined> {
  const partsOf = formatOf(path, reached);
  if (!partsOf) return undefined;
  const [base = "", work = ""] = await Promise.all([sides.base.read(path), sides.work.read(path)]);
  try {
    const [before, after] = [partsOf(base), partsOf(work)];
    const lost = missingFrom(after, before);
    const gained = missingFrom(before, after).filter(({ mayBeAdded }) => !mayBeAdded);
    return {
      changed: [...new Set([...lost, ...gained].map(({ what }) => what))],
      isNew: lost.every(({ value }) => `${value}`.includes(NPM_PLACEHOLDER)),
    };
  } catch {
    // A file that cannot be parsed is harness as a whole.
    return { changed: ["the settings"], isNew: false };
  }
}

function missingFrom(present: Part[], wanted: Part[]): Part[] {
  const print = ({ what, value }: Part) => JSON.stringify([what, value]);
  const prints = new Set(present.map(print));
  return wanted.filter((part) => part.value !== undefined && !prints.has(print(part)));
}

function formatOf(path: string, reached: Reach): Format | undefined {
  const makefiles = reached.makefiles.filter((makefile) => makefile.path === path);
  if (makefiles.length > 0) return makefile(makefiles);
  const scripts = reached.scripts.filter((script) => script.path === path).map(({ name }) => name);
  const programs = reached.calls.map(({ program }) => program);
  const tools = ["pytest", "coverage", "tox", ...programs];
  switch (basename(path)) {
    case "package.json":
      return packageJson(scripts, reached);
    case "deno.json":
    case "deno.jsonc": {
      const subcommands = reached.calls.filter(({ program }) => program === "deno")
        .map(({ args }) => args[0]!).filter((word) => word === "lint" || word === "fmt");
      const keys = ["test", "exclude", ...subcommands].map((key) => [key]);
      return json([...scripts.map((name) => ["tasks", name]), ...keys], "workspace");
    }
    case "pyproject.toml":
      return pyproject(tools);
    case "Cargo.toml":
      return cargo;
    case "setup.cfg":
    case "tox.ini":
      return blocks((text) =>
        sections(text, (name) => tools.includes(name.replace(/^tool:/, "").split(/[:-]/)[0]!))
      );
    case ".npmrc":
    case ".yarnrc":
    case ".yarnrc.yml":
      return blocks(runSettings);
    case "pnpm-workspace.yaml":
      return (text) => [...blocks(runSettings)(text), ...members(parseYaml(text)?.packages)];
    case "go.work":
      return (text) => members(text.replace(/\/\/.*/g, "").match(/(?<=\s)\.[^\s)]*/g));
    case "conftest.py":
      return blocks(pytestHooks);
    default:
      return undefined;
  }
}

function packageJson(scripts: string[], { calls }: Reach): Format {
  const usesConfig = calls.some(({ words }) => words.join().includes("npm_package_config"));
  const keys = [...RUNNERS, "wireit", ...usesConfig ? ["config"] : []].map((key) => [key]);
  const plain = json([...scripts.map((name) => ["scripts", name]), ...keys], "workspaces");
  // A runner's version is code, but not another program that goes by its name.
  const standIns = (manifest: unknown) =>
    PACKAGE_LISTS.flatMap((list) => RUNNERS.map((name) => [list, name])).map((key) => ({
      what: `the source of "${key[1]}"`,
      value: /^(?!catalog:).*(?:[:/]|\.[cm]?js$).*/.exec(`${valueAt(manifest, key)}`)?.[0],
    }));
  return (text) => [...plain(text), ...standIns(jsonObject(text))];
}

function json(keys: string[][], membersKey: string): Format {
  const describe = ([key, name]: string[]) =>
    name === undefined ? `the key "${key}"` : `the ${key!.slice(0, -1)} "${name}"`;
  return (text) => {
    const manifest = jsonObject(text);
    const list = manifest[membersKey];
    return [
      ...keys.map((key) => ({ what: describe(key), value: valueAt(manifest, key) })),
      ...members(isObject(list) ? list.packages ?? list.members : list),
    ];
  };
}

/** A workspace that leaves the list takes its tests with it. */
function members(list: unknown): Part[] {
  return (Array.isArray(list) ? list : []).map((name) => ({
    what: `the workspace "${name}"`,
    value: true,
    mayBeAdded: !`${name}`.startsWith("!"),
  }));
}

function pyproject(tools: string[]): Format {
  // Of a tool that also lists packages, only the scripts count.
  const keys = tools.map((tool) => ["tool", tool])
    .concat([["tool", "pdm", "scripts"], ["project", "entry-points", "pytest11"]]);
  return (text) => {
    const settings = getStaticTOMLValue(parseTOML(text));
    return keys.map((key) => ({ what: `[${key.join(".")}]`, value: valueAt(settings, key) }));
  };
}

function cargo(text: string): Part[] {
  const manifest = getStaticTOMLValue(parseTOML(text));
  const keys = ["package.autotests", "profile.test", "workspace.exclude"];
  const switches = ["test", "doctest", "harness", "required-features"];
  const targets = ["lib", "bin", "test"].flatMap((kind) =>
    [valueAt(manifest, [kind]) ?? []].flat().filter(isObject).flatMap((target) => {
      const what = `the ${kind} target${target.name ? ` "${target.name}"` : ""}`;
      return [
        ...switches.map((name) => ({
          what,
          value: name in target ? [name, target[name]] : undefined,
        })),
        { what, value: kind === "test" ? [target.path] : undefined, mayBeAdded: true },
      ];
    })
  );
  const defaults = valueAt(manifest, ["workspace", "default-members"]);
  return [
    ...keys.map((key) => ({
      what: `the key "${key}"`,
      value: valueAt(manifest, key.split(".")),
    })),
    ...targets,
    ...members(valueAt(manifest, ["workspace", "members"])),
    { what: 'the key "workspace.default-members"', value: defaults },
  ];
}

function makefile(runs: Reach["makefiles"]): Format {
  const needed = runs.flatMap(({ statements }) => statements);
  const texts = new Set(needed.map(({ text }) => text.trim()));
  const targets = needed.flatMap(({ kind, names }) => kind === "target" ? names : []);
  const usesDefault = runs.some(({ goals }) => goals.length === 0);
  const format = blocks((file) =>
    parseMakefile(file).map(({ kind, names, text, conditions }) => {
      const what = kind === "other" ? "an export" : `the ${kind} "${names.join(" ")}"`;
      return { text, what: texts.has(text.trim()) ? what : undefined, value: conditions + text };
    })
  );
  return (text) => {
    const all = parseMakefile(text);
    // A target that is no longer phony does not run if a folder has its name.
    const phony = all.flatMap((one) => one.names[0] === ".PHONY" ? one.prerequisites : [])
      .filter((name) => targets.includes(name))
      .map((name) => ({ what: `the target "${name}"`, value: "phony", mayBeAdded: true }));
    const goal = { what: "the default target", value: usesDefault ? defaultGoal(all) : undefined };
    return [...format(text), ...phony, goal];
  };
}

function runSettings(text: string): Block[] {
  return text.split(/(?<=\n)/).map((line) => {
    const name = RUN_SETTING.exec(line)?.[1];
    return { text: line, what: name && `the setting "${name}"` };
  });
}

function sections(text: string, isHarness: (name: string) => boolean): Block[] {
  return text.split(/^(?=\[)/m).map((section) => {
    const name = /^\[+\s*(.*?)\s*\]/.exec(section)?.[1];
    return { text: section, what: name && isHarness(name) ? `[${name}]` : undefined };
  });
}

/** A plain fixture or helper belongs to the tests. All else in the file acts on every test. */
function pytestHooks(text: string): Block[] {
  const isPlain = (statement: string) =>
    /^(?:@|(?:async )?def |class |import |from |[A-Z_]+ = )/.test(statement) &&
    !/\bpytest_\w+\(|autouse|import \*/.test(statement);
  const code = text.replace(/^\s*#.*\n?|^"""[^]*?"""/gm, "");
  return code.split(/(?<!^@.*\n)^(?=[\w@])/m).filter((statement) => statement.trim()).map((
    statement,
  ) => (
    { text: statement, what: isPlain(statement) ? undefined : "what runs with every test" }
  ));
}

function blocks(split: (text: string) => Block[]): Format {
  return (text) =>
    Array.from(
      groupBy(split(text).filter(({ what }) => what), ({ what }) => what!),
      ([what, list]) => ({
        what,
        value: list.map(({ text, value }) => (value ?? text).trim().replaceAll("\r", "")),
      }),
    );
}

function valueAt(value: unknown, key: readonly string[]): unknown {
  return key.reduce((inner, name) => isObject(inner) ? inner[name] : undefined, value);
}
