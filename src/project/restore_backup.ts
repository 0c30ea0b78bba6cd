/** Puts the files of a backup in place, byte for byte, as one transaction. */
import { basename, dirname, join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { jsonIn } from "../base/json.ts";
import { host } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { describeCounts, type ImportFacts } from "../importers/adding/import_facts.ts";
import { type Backup, foldersOf, projectExtras } from "../importers/backup.ts";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import { isMergedFile, isPlanFile, TAGS_FILE, VIEWS_FILE } from "../plan/format/paths.ts";
import { starterFiles } from "../plan/format/templates.ts";
import { LOCALES } from "../plan/format/vocabulary.ts";
import { Plan } from "../plan/plan.ts";
import { settle } from "../store/journal/transaction.ts";
import { planPaths } from "../store/plan/location.ts";
import type { Caller } from "./caller.ts";
import type { Write, WriteRequest } from "./write.ts";
import { writeFiles } from "./write_files.ts";

export async function restoreBackup(
  { files }: Backup,
  request: Pick<WriteRequest, "dryRun" | "planId"> & { replace?: boolean },
  caller: Caller,
): Promise<Write<ImportFacts>> {
  const { planRoot } = caller;
  const facts = factsOf(files);
  const changesIn = (home: "planRoot" | "codeRoot") => {
    const own = Object.entries(files).filter(([path]) => caller.store.homeOf(path) === home);
    return own.length > 0 ? planRestore(Object.fromEntries(own), caller[home], request) : [];
  };
  await settle(planRoot);
  const ofCode = changesIn("codeRoot");
  if (request.dryRun === false) {
    // Taking the lock writes to the folder, which a backup that is refused must not do.
    changesIn("planRoot");
    host.makeFolder(planRoot);
  }
  const summary = "restore a backup";
  const write = await writeFiles(request, caller, {
    root: "planRoot",
    plan() {
      const changes = changesIn("planRoot");
      const outcomes = [`Restored the backup: ${describeCounts(facts.counts)}`];
      const warnings = [
        ...ofCode.map(({ path }) => `${path} is restored among the code, for you to commit`),
        ...warningsOf(files, [...changes, ...ofCode], caller),
      ];
      return { changes, facts, summary, outcomes, warnings };
    },
  });
  if (ofCode.length > 0) {
    const plan = () => ({ changes: changesIn("codeRoot"), facts, summary, outcomes: [] });
    await writeFiles({ dryRun: request.dryRun }, caller, { root: "codeRoot", plan });
  }
  return write;
}

/** Refuses a backup that would change more than the plan, since any other file may hold a command. */
export function refuseCommandsIn({ files }: Backup, caller: Caller): void {
  const changed = Object.keys(files).find((path) => {
    const home = !isMergedFile(path) && caller.store.homeOf(path);
    return home && readText(join(caller[home], path)) !== files[path];
  });
  if (!changed) return;
  const message = `the backup would change ${changed}, which may hold commands`;
  throw new StepwellError("COMMANDS_DISABLED", message, {
    hint: "Nothing was written. Restore it in a terminal, with `stepwell import`.",
  });
}

function planRestore(
  files: Backup["files"],
  root: string,
  { replace }: { replace?: boolean },
): FileChange[] {
  // A shard that the backup lacks would be read as part of the restored plan, so it goes.
  const present = Object.keys(files).some(isPlanFile) ? planPaths(root) : [];
  const changes = [...new Set([...present, ...Object.keys(files)])].flatMap((path) => {
    if (!isPlanFile(path)) refuseLink(root, path);
    const [before, after] = [readText(join(root, path)), files[path]];
    const description = before === undefined
      ? "create"
      : after === undefined
      ? "delete"
      : "replace";
    return before === after ? [] : changeBetween({ path, description, before, after });
  });
  const lost = changes.filter((change) => !replace && holdsContent(change)).map(({ path }) => path);
  if (lost.length === 0) return changes;
  const message = `this project has other content than the backup, in ${lost.join(", ")}`;
  throw new StepwellError("BACKUP_CONFLICT", message, {
    hint: "Nothing was written. Restore into an empty folder with --root, or add --replace " +
      "(replace: true), which `stepwell undo` can take back.",
    data: { files: lost },
  });
}

/** A file as `init` left it holds nothing to lose. Its title has the name or the time. */
function holdsContent({ path, before }: FileChange): boolean {
  const rest = (text: string | undefined) =>
    text?.replaceAll("\r", "").replace(/^# .*/m, "").replace(/^\|[-| ]+$/m, "");
  const starters = LOCALES.flatMap((locale) =>
    [{}, { adopted: true }, { adopted: true, hasHints: true }].map((form) =>
      rest(starterFiles({ locale, ...form })[path])
    )
  );
  return before !== undefined && !starters.includes(rest(before));
}

/** Through a link, a backup could write anywhere. */
function refuseLink(root: string, path: string): void {
  const link = [...foldersOf(path), path].find((part) =>
    host.readFolder(join(root, dirname(part))).some(({ name, kind }) =>
      kind === "link" && name.toLowerCase() === basename(part).toLowerCase()
    )
  );
  if (link === undefined) return;
  throw new StepwellError("UNSAFE_PATH", `cannot restore ${path}: ${link} is a symbolic link`, {
    hint: "Nothing was written. Remove the link, or restore into another folder with --root.",
  });
}

function factsOf(files: Backup["files"]): ImportFacts {
  const plan = new Plan(Object.entries(files).filter(([path]) => isPlanFile(path)));
  const dropped = [...plan.archived.values()].filter(({ value }) => value.open).length;
  const done = plan.archived.size - dropped;
  const [tags, views] = [lengthOf(files[TAGS_FILE], "tags"), lengthOf(files[VIEWS_FILE], "views")];
  const counts = { open: plan.items.size, done, dropped, skipped: 0, tags, views };
  return { source: "stepwell", counts, items: [] };
}

/** A file that is absent or broken has no entries to count, and is restored all the same. */
function lengthOf(json = "", key: string): number {
  return jsonIn<Record<string, unknown[]>>(json.trim())?.[key]?.length ?? 0;
}

function warningsOf(
  files: Backup["files"],
  changes: readonly FileChange[],
  caller: Caller,
): string[] {
  const warnings = projectExtras(caller).filter(({ path }) => !Object.hasOwn(files, path))
    .map(({ path }) => `${path} is not in the backup, and stays as it is`);
  if (changes.some(({ path }) => path === PIPELINE_FILE)) {
    warnings.push(`${PIPELINE_FILE} holds commands; read it before you run the pipeline`);
  }
  return warnings;
}
