import { BACKLOG } from "../../plan/format/paths.ts";
import {
  applyConfig,
  attributeChanges,
  type ConfigChange,
  configChanges,
  stampChanges,
} from "../../reconcile/driver_settings.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { runFilesWrite } from "../write_files.ts";
import { renderChanges } from "../write_view.ts";
import type { Preview } from "../writing.ts";

const STAMP_OFFER = `The stamp in the title of ${BACKLOG} makes any two branches conflict where ` +
  "there is no driver, as on a forge. `stepwell setup git --drop-stamp --apply` takes it out.";

/** What `setup git` would change, or has changed. */
type SetupGitResult = (Preview | { applied: true; written: string[] }) & {
  config: ConfigChange[];
  /** Set if the backlog's title has a stamp, which `dropStamp` would take out. */
  hasStamp?: true;
};

export const operation = defineOperation({
  summary: "Make git merge the plan by item, field and row.",
  details:
    "It adds lines to .gitattributes, which you commit, and a merge driver to this clone's " +
    "git config, so each clone needs it once. Other attributes and all hooks stay as they are.",
  examples: [
    "stepwell setup git --apply",
    "stepwell setup git --drop-stamp --apply",
    "stepwell setup git --remove --apply",
  ],
  effect: "write",
  params: {
    remove: flag("Take the driver out again"),
    dropStamp: flag("Take the As of: stamp out of BACKLOG.md, where it makes branches conflict"),
    ...writeParams,
  },

  async run(input, context): Promise<SetupGitResult> {
    const { codeRoot, planRoot } = context;
    const { remove, dropStamp } = input;
    if (!remove) requirePlan(planRoot);
    const config = await configChanges(codeRoot, remove);
    const hasStamp = (!dropStamp && !remove && stampChanges(codeRoot).length > 0) || undefined;
    const write = await runFilesWrite(input, context, {
      root: "codeRoot",
      plan: () => ({
        changes: [
          ...attributeChanges(codeRoot, remove),
          ...dropStamp ? stampChanges(codeRoot) : [],
        ],
        facts: {},
        summary: remove ? "remove the merge driver" : "set up the merge driver",
        outcomes: [],
        afterwards: () => applyConfig(codeRoot, config),
      }),
    });
    if (!write.applied) return { config, hasStamp, ...write };
    const { written } = write;
    return {
      applied: true,
      written,
      config,
      ...hasStamp && written.length + config.length > 0 && { hasStamp },
    };
  },

  render: (result, style, { remove }) =>
    [renderOutcome(result, style, remove), ...style.notes([result.hasStamp && STAMP_OFFER])]
      .join("\n"),

  awaitsApply: (result) => !result.applied && result.changes.length + result.config.length > 0,
});

function renderOutcome(result: SetupGitResult, style: Style, remove?: boolean): string {
  if (result.applied) {
    if (result.written.length + result.config.length === 0) return "Nothing to change.";
    const state = remove ? "Git merges the plan by line again" : "Git now merges the plan by item";
    const files = result.written.map((file) => `\n  Commit ${style.path(file)} to share that.`);
    return `${style.green("✓")} ${state}${files.join("")}`;
  }
  const entries = result.config.flatMap(({ key, before, after }) => [
    ...before === undefined ? [] : [`-${key} = ${before}`],
    ...after === undefined ? [] : [`+${key} = ${after}`],
  ]);
  if (entries.length === 0) return renderChanges(result.changes, style);
  const config = `${style.bold("git config")}  ${style.dim("this clone only")}\n` +
    style.diff(entries.join("\n"));
  return result.changes.length > 0
    ? `${renderChanges(result.changes, style)}\n\n${config}`
    : config;
}
