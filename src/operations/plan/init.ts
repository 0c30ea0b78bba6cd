import { basename } from "pathe";
import { plural } from "../../base/words.ts";
import { host } from "../../host/mod.ts";
import { changeBetween } from "../../markdown/edit.ts";
import { testCommandOf } from "../../pipeline/definition/test_command.ts";
import { requiredTitle } from "../../plan/edit/caller_text.ts";
import { PLAN_FILES } from "../../plan/format/paths.ts";
import { starterFiles } from "../../plan/format/templates.ts";
import type { NearbyPlans } from "../../project/nearby_plans.ts";
import { transact } from "../../store/journal/transaction.ts";
import { missingFiles } from "../../store/plan/location.ts";
import { shownPath, shownRoot } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { flag, optionalText } from "../params.ts";
import { locale } from "../plan_params.ts";
import type { Style } from "../style.ts";

/** What `init` did. */
export interface InitResult extends NearbyPlans {
  root: string;
  applied: boolean;
  /** The files it created. */
  written: string[];
  /** The files that were there already. */
  kept: string[];
  /** The settings of the project's formatters, in which it has listed the plan's files. */
  ignoredIn?: string[];
  warnings?: string[];
  /** How the project seems to be tested, which can serve as an item's check. */
  testCommand?: string;
}

export const operation = defineOperation({
  summary: "Create the four files of a plan, if the user wants one. Never overwrites.",
  details:
    "It writes at once, because it only adds. Files of the plan that exist are left as they are. " +
    "A formatter that the project uses is told to ignore them. " +
    "It names the plans of other tools that it finds, and the command that imports each.",
  examples: ["stepwell init", "stepwell init --locale de --name Saatgut"],
  effect: "write",
  root: "here",
  params: {
    locale,
    name: optionalText("Project name; default: the folder's", "NAME"),
    // Agents pass it out of habit, and must not get a write when they do.
    dryRun: flag("", { only: "mcp", hidden: true }),
  },

  async run(input, context): Promise<InitResult> {
    const { planRoot } = context;
    const texts = starterFiles({
      locale: input.locale,
      name: requiredTitle(
        "name",
        input.name || basename(planRoot).replace(/\s/g, " ") || "project",
      ),
      adopted: true,
      hasHints: true,
    });
    const { findNearbyPlans } = await import("../../project/nearby_plans.ts");
    const nearby = findNearbyPlans(context);
    const result = (missing: string[], applied: boolean): InitResult => ({
      root: shownRoot(context),
      applied,
      written: applied ? missing.map((path) => shownPath(context, path)) : [],
      kept: PLAN_FILES.filter((path) => !missing.includes(path))
        .map((path) => shownPath(context, path)),
      ...nearby,
      testCommand: testCommandOf(context.codeRoot),
    });
    if (input.dryRun) return result(missingFiles(planRoot), false);
    host.makeFolder(planRoot);
    const { ignorePlan } = await import("../../agents/setup/formatters.ts");
    return await transact(planRoot, (commit) => {
      const missing = missingFiles(planRoot);
      const created = missing.map((path) =>
        changeBetween({ path, description: "create", before: undefined, after: texts[path] })
      );
      const { changes, warnings } = ignorePlan(planRoot, context.codeRoot);
      commit([...created, ...changes], { summary: "init" });
      return {
        ...result(missing, true),
        ...changes.length > 0 && { ignoredIn: changes.map(({ path }) => shownPath(context, path)) },
        ...warnings.length > 0 && { warnings },
      };
    });
  },

  render(result, style) {
    const { written, kept, ignoredIn = [], warnings = [], found, unread, testCommand } = result;
    const files = [
      ...written.map((file) => `${style.green("created")}  ${style.path(file)}`),
      ...kept.map((file) => `${style.dim("kept   ")}  ${style.path(file)}`),
      ...ignoredIn.map((file) =>
        `${style.green("updated")}  ${
          style.path(file)
        }, so that your formatter leaves the plan alone`
      ),
    ].join("\n");
    const add = 'stepwell add "My first item" -y';
    const next = testCommand
      ? `Next: ${style.bold(`${add} --check "${testCommand}"`)}\n` +
        style.dim("With that check, the item is done only once the project's tests pass.")
      : `Next: ${style.bold(add)}`;
    return [
      written.length + ignoredIn.length > 0
        ? files
        : "This project already has its plan; nothing was changed.",
      ...warnings.map((warning) => `${style.yellow("note:")} ${warning}`),
      ...renderNearbyPlans(result, style),
      ...written.length > 0 && !found && !unread ? [next] : [],
    ].join("\n\n");
  },
});

/** One paragraph for each thing that was found. */
function renderNearbyPlans(
  { found = [], unread, planAbove }: NearbyPlans,
  style: Style,
): string[] {
  const rows = found.map(({ source, files: [first, ...more], command }) => [
    style.path(first!) + (more.length > 0 ? ` and ${more.length} more` : ""),
    style.dim(source),
    style.bold(command),
  ]);
  return [
    unread &&
    `${style.yellow("warning:")} BACKLOG.md has ${plural(unread.count, "open task")} that ` +
      "stepwell does not read.\n" +
      `To convert the file in place: ${style.bold(unread.command)}\n` +
      style.dim("That shows a preview first, and `stepwell undo` takes it back."),
    rows.length > 0 &&
    `You can import what this folder has already:\n${style.table(rows, { indent: 2 })}`,
    planAbove &&
    `${style.yellow("note:")} a folder above has a plan too: ${planAbove}\n` +
      "Commands use the nearest plan, so from here they no longer see that one.",
  ].filter((paragraph) => typeof paragraph === "string");
}
