import { usageError } from "../../base/error.ts";
import type { Source } from "../../importers/detect.ts";
import { TOOLS } from "../../importers/source.ts";
import { givenPath } from "../given_path.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice, flag, optional, text } from "../params.ts";
import { locale, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import type { ImportResult } from "./import_result.ts";
import { renderImport } from "./import_text.ts";

export type { ImportResult };

export const operation = defineOperation({
  summary: "Import from roadmap-skill, Backlog.md, Task Master or beads, or restore a backup.",
  details:
    "It finds out the source by itself, and starts a plan if the folder has none. Finished " +
    "tasks go to the archive, what has no field here is kept as text, and a second run adds only " +
    "what is new. The preview is a summary; `--detail patch` shows every line.",
  examples: [
    "stepwell import",
    "stepwell import ~/.roadmap-skill/projects --project Booking --apply",
    "stepwell import backup.json --replace --apply",
  ],
  effect: "destroy",
  positionals: ["path"],
  params: {
    path: optional(text("File or folder; default: the project's", { placeholder: "PATH" })),
    content: optional(text("A file's text, instead of path", { only: "mcp" })),
    from: optional(choice("The source's tool", {
      values: [...TOOLS, "stepwell"],
      placeholder: "TOOL",
    })),
    project: optional(text("Take only this one of several projects", { placeholder: "NAME" })),
    name: optional(
      text("Name that tells the source from earlier imports", { placeholder: "NAME" }),
    ),
    replace: flag("Let a backup replace other content"),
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
      return await (await import("./restore.ts")).restore(source.backup, input, context);
    }
    if (input.replace) {
      throw usageError(
        `only a stepwell backup can replace a plan, and this comes from ${source.kind}`,
        "Leave out replace: an import from another tool only adds.",
      );
    }
    return await (await import("./move_in.ts")).moveIn(source, input, context);
  },

  ...writeView,
  render: renderImport,
});

async function readSource(
  { path, content, from }: { path?: string; content?: string; from?: Source["kind"] },
  context: Context,
): Promise<Source> {
  if (path && content !== undefined) {
    throw usageError("both path and content are given", "Give one of the two.");
  }
  const { readSource, readSourceAt } = await import("../../importers/detect.ts");
  if (content !== undefined) return readSource({ name: "the content", text: content }, from);
  return readSourceAt(path ? givenPath(path, context) : context.codeRoot, from);
}
