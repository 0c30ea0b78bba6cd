import { usageError } from "../../base/error.ts";
import type { ImportedItem } from "../../importers/adding/import_project.ts";
import type { Source } from "../../importers/detect.ts";
import { TOOLS } from "../../importers/model/source.ts";
import type { Reading } from "../../importers/read_path.ts";
import { readinessIn } from "../../plan/edit/current_plan.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { missingFiles } from "../../store/plan/location.ts";
import { givenPath } from "../context.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice, flag, optional, optionalText, text } from "../params.ts";
import { locale, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { resultOfWrite, runWrite } from "../writing.ts";
import { type ImportResult, renderImport } from "./import_text.ts";

export type { ImportResult };

export const operation = defineOperation({
  summary: "Import a TODO.md, a spec's tasks, GitHub issues or a tracker, or restore a backup.",
  details:
    "It reads Markdown plans, spec-kit, Kiro, OpenSpec, Ralph, the JSON of `gh issue list`, " +
    "Backlog.md, Task Master, beads and roadmap-skill. " +
    "It finds out the source by itself, and starts a plan if the folder has none. Finished " +
    "tasks go to the archive, what has no field here is kept as text, and a second run adds only " +
    "what is new. The preview is a summary; `--detail patch` shows every line. If it is unsure " +
    "of what the source means, it writes only what was previewed, unless it is given `--force`.",
  examples: [
    "stepwell import",
    "stepwell import TODO.md --apply",
    "gh issue list --state all --json number,title,body,state,url | stepwell import - --apply",
    "stepwell import ~/.roadmap-skill/projects --project Booking --apply",
    "stepwell import backup.json --replace --apply",
  ],
  effect: "destroy",
  positionals: ["path"],
  params: {
    path: optionalText("File, folder or - for stdin; default: the project's folder", "PATH"),
    content: optional(text("A file's text, instead of path", { only: "mcp" })),
    from: optional(choice("The source's tool", {
      values: [...TOOLS, "stepwell"],
      placeholder: "TOOL",
    })),
    project: optionalText("Take only this one of several projects", "NAME"),
    name: optionalText("Name that tells the source from earlier imports", "NAME"),
    replace: flag("Let a backup replace other content"),
    force: flag("Write it in spite of doubts, without a preview"),
    allNotes: flag("Print every note, not just the first of each kind", { only: "cli" }),
    locale,
    ...writeParams,
  },

  async run(given, context): Promise<ImportResult> {
    const input = { ...given, detail: given.detail ?? "summary" };
    const source = await readSource(input, context);
    if (source.kind === "stepwell") {
      if (input.project || input.name) {
        throw usageError(
          "a stepwell backup is restored whole, so it takes no project and no name",
          "Leave them out.",
        );
      }
      const { refuseCommandsIn, restoreBackup } = await import("../../project/restore_backup.ts");
      if (!context.mayRestoreCommands) refuseCommandsIn(source.backup, context);
      const write = await restoreBackup(source.backup, input, context);
      return { ...await resultOfWrite(write, input, context), items: [] };
    }
    if (input.replace) {
      throw usageError(
        `only a stepwell backup can replace a plan, and this comes from ${source.kind}`,
        "Leave out replace: an import from another tool only adds.",
      );
    }
    const { importSource } = await import("../../importers/adding/import_source.ts");
    const { planner, ...start } = importSource(source, {
      ...input,
      planRoot: context.planRoot,
      refusesDoubts: input.dryRun === false && !input.planId && !input.force,
    });
    const { ignorePlan } = await import("../../agents/setup/formatters.ts");
    return await runWrite({ ...input, ...start }, context, (revision, siblings) => {
      const planned = planner(revision, siblings);
      if (missingFiles(context.planRoot).length > 0) {
        const { changes, warnings } = ignorePlan(context.planRoot, context.codeRoot);
        for (const change of changes) revision.include(change);
        revision.warnings.push(...warnings);
      }
      const items = withItemStates(planned.facts.items, revision);
      return { ...planned, facts: { ...planned.facts, items } };
    });
  },

  ...writeView,
  render: renderImport,
});

async function readSource(
  { path, content, from, locale }: Pick<Reading, "from" | "locale"> & {
    path?: string;
    content?: string;
  },
  context: Context,
): Promise<Source> {
  if (path && content !== undefined) {
    throw usageError("both path and content are given", "Give one of the two.");
  }
  const { readSource } = await import("../../importers/detect.ts");
  if (content !== undefined) return readSource({ name: "the content", text: content }, from);
  if (path === "-" && context.sharesWorkingFolder) {
    const { readInput } = await import("../../host/read_input.ts");
    return readSource(await readInput(path, context.cwd), from);
  }
  const { readSourceAt } = await import("../../importers/read_path.ts");
  const { codeRoot, planRoot } = context;
  return readSourceAt(path ? givenPath(path, context) : codeRoot, {
    from,
    locale,
    codeRoot,
    planRoot,
  });
}

/** Gives each item the state that it has here, in place of the one that it had in its source. */
function withItemStates(items: readonly ImportedItem[], revision: Revision): ImportResult["items"] {
  const readiness = readinessIn(revision);
  return items.map((item) => {
    const [open] = revision.items.all(item.id);
    const ended = item.state === "dropped" ? "removed" : "done";
    return { ...item, state: open ? readiness.stateOf(open).state : ended };
  });
}
