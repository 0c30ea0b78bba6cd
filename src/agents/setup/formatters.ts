/** Lists stepwell's files where the formatters that a project uses look for what to leave alone. */
import { dirname, join, relative } from "pathe";
import { unlessRefused } from "../../base/error.ts";
import { findRepository } from "../../git/repository.ts";
import { isLink } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";
import {
  IGNORE_HEADING,
  IGNORE_LISTS,
  ignoreLine,
  type IgnoreList,
  isEntryFor,
  ownPatterns,
  patternsIn,
  PLAN_PATTERNS,
  PRETTIER_IGNORE,
  WORKFLOWS,
} from "../../proof/roles/formatter_ignores.ts";
import { matcher } from "../../proof/roles/usual_names.ts";
import { spread, valueAt, withElement, without } from "../files/json.ts";
import { lineEndOf, type TextFile } from "../files/settings.ts";

export interface Ignoring {
  changes: FileChange[];
  warnings: string[];
}

/** The paths start at the project's folder, unless they are `WORKFLOWS`. */
interface Written {
  paths: readonly string[];
  /** The user's files with a section of stepwell's, which matter only where prose is rewrapped. */
  sections?: readonly string[];
  /** Takes the paths off the lists again. */
  remove?: boolean;
}

/** The files in which a project starts its tools. */
const STARTS_TOOLS =
  /^(?:package\.(?:json|yaml)|\.pre-commit-config\.ya?ml|\.?lefthook\.\w+|\.lintstagedrc.*|lint-staged\.config\.\w+|(?:GNUm|[Mm])akefile|\.?[Jj]ustfile|Taskfile\.ya?ml|tox\.ini|noxfile\.py|pyproject\.toml|composer\.json|\.?(?:treefmt|mise|prek)\.toml|\.gitlab-ci\.yml)$/;
const HOOK_FOLDERS = [".husky", ".githooks", ".github/workflows"];
/** oxfmt reads Prettier's ignore file. */
const PRETTIER = /\b(?:prettier|oxfmt)(?:rc|ignore)?\b/;
const OTHER_IGNORE_PATH = /\bprettier\b(?![^&\n]*\.prettierignore)[^&\n]*--ignore-path/;
const OLD_BIOME = /biomejs\.dev\/schemas\/1\.|"@biomejs\/biome": *"\D*1\./;
const REWRAPS = { deno: /"(?:proseWrap|lineWidth)"/, other: /"(?:prose|text)Wrap"/ };

/** For the plan, and all else that everyday commands write. A shared plan lies apart from the code. */
export function ignorePlan(planRoot: string, codeRoot: string): Ignoring {
  return ignoreFiles(planRoot, { paths: planRoot === codeRoot ? PLAN_PATTERNS : [] });
}

/** A formatter may be set up in the project's folder or in any above it, up to the top. */
export function ignoreFiles(root: string, { paths, sections = [], remove }: Written): Ignoring {
  const { top, prefix } = findRepository(root) ?? { top: root, prefix: "" };
  const covering = (wanted: readonly string[]) =>
    ownPatterns(prefix).filter((pattern) =>
      wanted.map((path) => path === WORKFLOWS ? path : join(prefix, path))
        .some((path) => path === pattern || matcher([ignoreLine(pattern)])(path))
    );
  const ignoring: Ignoring = { changes: [], warnings: [] };
  for (const folder of foldersUpFrom(prefix)) {
    const patterns = patternsIn(folder, covering(paths));
    if (patterns.length === 0) continue;
    const prose = patternsIn(folder, covering(sections));
    const shown = (name: string) => relative(join(top, prefix), join(top, folder, name)) || ".";
    const { edits, isUnheeded } = editsIn(join(top, folder), { patterns, prose, remove });
    for (const { name, before, after } of edits.filter((edit) => edit.before !== edit.after)) {
      const description = "files that the formatter leaves alone";
      ignoring.changes.push(changeBetween({ path: shown(name), description, before, after }));
    }
    if (isUnheeded) {
      ignoring.warnings.push(
        `your Prettier seems to have no ${shown(PRETTIER_IGNORE)} of its own to read; ` +
          `have it ignore ${patterns.join(", ")}`,
      );
    }
  }
  return ignoring;
}

function foldersUpFrom(prefix: string): string[] {
  return prefix === "" || prefix === "." ? ["."] : [prefix, ...foldersUpFrom(dirname(prefix))];
}

interface Edit {
  name: string;
  before: string | undefined;
  after: string | undefined;
}

function editsIn(
  folder: string,
  { patterns, prose, remove }: { patterns: string[]; prose: string[]; remove?: boolean },
): { edits: Edit[]; isUnheeded: boolean } {
  const names = host.readFolder(folder).map(({ name }) => name);
  const commands = commandsIn(folder, names);
  const usesPrettier = PRETTIER.test([...names, commands].join(" "));
  // Through a link to .gitignore, the plan would drop out of git.
  const heedsIgnoreFile = !OTHER_IGNORE_PATH.test(commands) &&
    !isLink(join(folder, PRETTIER_IGNORE));
  const edits = IGNORE_LISTS.flatMap((list): Edit[] => {
    const name = list.files.find((one) => names.includes(one));
    const text = name && readText(join(folder, name));
    if (!text || (list.formatter === "prettier" && heedsIgnoreFile && !remove)) return [];
    const file = { path: name, text };
    const rewraps = REWRAPS[list.formatter === "deno" ? "deno" : "other"].test(text);
    const edit = () => {
      // With its defaults, `deno fmt` accepts all that stepwell writes.
      if (list.formatter === "deno" && !valueAt(file, ["fmt"], "object")) return undefined;
      if (remove) return withoutEntries(file, list, patterns);
      const wanted = rewraps && list.formatter !== "prettier" ? [...patterns, ...prose] : patterns;
      return withEntries(file, list, {
        patterns: wanted,
        isOldBiome: OLD_BIOME.test(text + commands),
      });
    };
    const after = unlessRefused(edit, undefined);
    return after === undefined ? [] : [{ name, before: text, after }];
  });
  if (usesPrettier && heedsIgnoreFile) {
    const before = readText(join(folder, PRETTIER_IGNORE));
    const after = (remove ? withoutLines : withLines)(before, patterns.map(ignoreLine));
    edits.push({ name: PRETTIER_IGNORE, before, after });
  }
  const isHeeded = edits.some(({ name }) => name.startsWith(".prettier"));
  return { edits, isUnheeded: usesPrettier && !isHeeded && !remove };
}

function commandsIn(folder: string, names: readonly string[]): string {
  const hooks = HOOK_FOLDERS.filter((inner) => host.stat(join(folder, inner))?.kind === "folder")
    .flatMap((inner) => host.readFolder(join(folder, inner)).map(({ name }) => join(inner, name)));
  return [...names.filter((name) => STARTS_TOOLS.test(name)), ...hooks]
    .map((name) => join(folder, name))
    .filter((path) => host.stat(path)?.kind === "file")
    .map((path) => unlessRefused(() => readText(path), ""))
    .join("\n");
}

function withLines(text = "", wanted: readonly string[]): string {
  const lines = text.split(/\r?\n/);
  const lacking = wanted.filter((line) => !lines.includes(line));
  if (lacking.length === 0) return text;
  if (lines.at(-1) === "") lines.pop();
  if (!lines.includes(IGNORE_HEADING)) lines.push(...lines.at(-1) ? [""] : [], IGNORE_HEADING);
  const gap = lines.indexOf("", lines.indexOf(IGNORE_HEADING));
  lines.splice(gap < 0 ? lines.length : gap, 0, ...lacking);
  return [...lines, ""].join(lineEndOf(text));
}

/** Lines above the heading are the user's. A file that is left with nothing in it goes. */
function withoutLines(text: string | undefined, unwanted: readonly string[]): string | undefined {
  const all = text?.split(/\r?\n/) ?? [];
  const heading = all.indexOf(IGNORE_HEADING);
  if (heading < 0) return text;
  const lines = all.filter((line, at) => at < heading || !unwanted.includes(line));
  if (!lines[heading + 1]) {
    const start = lines[heading - 1] === "" ? heading - 1 : heading;
    lines.splice(start, heading + 1 - start);
  }
  return lines.join(lineEndOf(text!)) || undefined;
}

function withEntries(
  { path, text }: TextFile,
  list: IgnoreList,
  { patterns, isOldBiome }: { patterns: readonly string[]; isOldBiome: boolean },
): string {
  const present = valueAt<unknown[]>({ path, text }, list.key, "array") ?? [];
  const step = indentAskedBy(text, list);
  for (const pattern of patterns) {
    if (present.some((entry) => isEntryFor(list, [pattern], entry))) continue;
    // On one line, the list could outgrow the width that its own formatter allows.
    text = spread({ path, text }, list.key, step);
    text = withElement({ path, text }, list.key, list.entry(pattern, isOldBiome));
    text = spread({ path, text }, list.key, step);
  }
  return text;
}

function indentAskedBy(settings: string, { formatter }: IgnoreList): string {
  const hasTabs = formatter === "biome"
    ? !settings.includes('"space"')
    : /"useTabs": *true/.test(settings);
  const width = /"(?:tab|indent)Width": *(\d)/.exec(settings)?.[1] ?? 2;
  return hasTabs ? "\t" : " ".repeat(Number(width));
}

function withoutEntries(file: TextFile, list: IgnoreList, patterns: readonly string[]): string {
  return (valueAt<unknown[]>(file, list.key, "array") ?? []).reduceRight<string>(
    (text, entry, at) =>
      isEntryFor(list, patterns, entry)
        ? without({ ...file, text }, [...list.key, at]) || "{}\n"
        : text,
    file.text,
  );
}
