/** Files of which only a part is harness: how to find that part, and how to put it back. */
import { applyEdits, modify } from "jsonc-parser";
import { basename } from "pathe";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { parse as parseYaml } from "yaml";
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

interface Format {
  parts(text: string): Part[];
  restore?(texts: Texts): string;
}

/** A file that is not there is empty. */
interface Texts {
  base: string;
  work: string;
}

/** A piece of a text. Those with a `what` are harness. */
interface Block {
  text: string;
  what?: string;
  value?: string;
}

const RUNNERS = ["jest", "vitest", "mocha", "ava", "tap", "tape", "tsx", "c8", "nyc", "node"];
const PACKAGE_LISTS = ["dependencies", "devDependencies", "overrides", "resolutions", "bin"];
const RUN_SETTING =
  /^\s*["']?(script-?shell|shell-?emulator|ignore-?scripts|enable-?pre-?post-?scripts|node-?options|if-present|workspaces?|include-?workspace-?root|filter|bail|yarn-?path)\b/i;

/**
 * What differs in the file's harness, and the work's text with the base's harness if that can be
 * made. Gives `undefined` for a file of no such kind.
 */
export async function compareParts(
  path: string,
  sides: Record<keyof Texts, { read(path: string): Promise<string | undefined> }>,
  reached: Reach,
): Promise<{ changed: string[]; withBaseHarness?: string } | undefined> {
  const format = formatOf(path, reached);
  if (!format) return undefined;
  const texts = {
    base: await sides.base.read(path) ?? "",
    work: await sides.work.read(path) ?? "",
  };
  const changedIn = (text: string) => {
    const [before, after] = [format.parts(texts.base), format.parts(text)];
    const gained = missingFrom(before, after).filter(({ mayBeAdded }) => !mayBeAdded);
    return [...new Set([...missingFrom(after, before), ...gained].map(({ what }) => what))];
  };
  let changed = ["the settings"];
  try {
    changed = changedIn(texts.work);
    const restored = changed.length > 0 && texts.work ? format.restore?.(texts) : undefined;
    if (restored !== undefined && changedIn(restored).length === 0) {
      return { changed, withBaseHarness: restored };
    }
  } catch {
    // A file that cannot be parsed is harness as a whole.
  }
  return { changed };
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
      return CARGO;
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
      return {
        parts: (
          text,
        ) => [...blocks(runSettings).parts(text), ...members(parseYaml(text)?.packages)],
      };
    case "go.work":
      return { parts: (text) => members(text.replace(/\/\/.*/g, "").match(/(?<=\s)\.[^\s)]*/g)) };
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
  return { ...plain, parts: (text) => [...plain.parts(text), ...standIns(jsonObject(text))] };
}

function json(keys: string[][], membersKey: string): Format {
  const describe = ([key, name]: string[]) =>
    name === undefined ? `the key "${key}"` : `the ${key!.slice(0, -1)} "${name}"`;
  return {
    parts: (text) => {
      const manifest = jsonObject(text);
      const list = manifest[membersKey];
      return [
        ...keys.map((key) => ({ what: describe(key), value: valueAt(manifest, key) })),
        ...members(isObject(list) ? list.packages ?? list.members : list),
      ];
    },
    restore: ({ base, work }) => {
      const [before, after] = [jsonObject(base), jsonObject(work)];
      const differs = (key: string[]) =>
        JSON.stringify(valueAt(before, key)) !== JSON.stringify(valueAt(after, key));
      const hasLostMembers = missingFrom(members(after[membersKey]), members(before[membersKey]));
      return [...keys, ...hasLostMembers.length > 0 ? [[membersKey]] : []].filter(differs).reduce(
        (text, key) => applyEdits(text, modify(text, key, valueAt(before, key), {})),
        work.replace(/^\uFEFF/, ""),
      );
    },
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
  const isHarness = (name: string) =>
    keys.some((key) => `${name}.`.startsWith(`${key.join(".")}.`));
  return {
    ...blocks((text) => sections(text, isHarness)),
    parts: (text) => {
      const settings = getStaticTOMLValue(parseTOML(text));
      return keys.map((key) => ({ what: `[${key.join(".")}]`, value: valueAt(settings, key) }));
    },
  };
}

const CARGO: Format = {
  ...blocks((text) => sections(text, (name) => /^(?:test|lib|profile\.test)$/.test(name))),
  parts: (text) => {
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
  },
};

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
  const parts = (text: string): Part[] => {
    const all = parseMakefile(text);
    // A target that is no longer phony does not run if a folder has its name.
    const phony = all.flatMap((one) => one.names[0] === ".PHONY" ? one.prerequisites : [])
      .filter((name) => targets.includes(name))
      .map((name) => ({ what: `the target "${name}"`, value: "phony", mayBeAdded: true }));
    const goal = { what: "the default target", value: usesDefault ? defaultGoal(all) : undefined };
    return [...format.parts(text), ...phony, goal];
  };
  return { ...format, parts };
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

function blocks(split: (text: string) => Block[]): Format {
  const harnessOf = (text: string) => {
    const groups = new Map<string, Block[]>();
    for (const block of split(text)) {
      if (block.what) groups.set(block.what, [...groups.get(block.what) ?? [], block]);
    }
    return groups;
  };
  const joined = (list: Block[] = []) =>
    list.map(({ text }) => text.replace(/\n?$/, "\n")).join("");
  return {
    parts: (text) =>
      [...harnessOf(text)].map(([what, list]) => ({
        what,
        value: list.map(({ text, value }) => (value ?? text).trim().replaceAll("\r", "")),
      })),
    restore: ({ base, work }) => {
      const unplaced = harnessOf(base);

      const inPlace = split(work).flatMap((block) => {
        if (!block.what) return [block];
        const original = unplaced.get(block.what) ?? [];
        unplaced.delete(block.what);
        return original;
      });
      return joined([...inPlace, ...[...unplaced.values()].flat()]);
    },
  };
}

function valueAt(value: unknown, key: readonly string[]): unknown {
  return key.reduce((inner, name) => isObject(inner) ? inner[name] : undefined, value);
}
