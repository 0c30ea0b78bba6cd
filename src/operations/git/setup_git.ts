import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { isAttributeUsedElsewhere, readConfig, writeConfig } from "../../git/config.ts";
import { currentBranch } from "../../git/run.ts";
import { selfCommand } from "../../host/self.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween, type FileChange } from "../../markdown/edit.ts";
import { scanLines } from "../../markdown/lines.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { isStampedTitle, withoutStamp } from "../../plan/format/stamp.ts";
import { requirePlanId } from "../../project/plan_id.ts";
import { transact } from "../../store/journal/transaction.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { shownCodePath } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { previewOfFiles } from "../preview.ts";
import type { Style } from "../style.ts";
import { renderChanges } from "../write_view.ts";
import type { Preview } from "../writing.ts";
import {
  ATTRIBUTE,
  driverConfig,
  withAttributes,
  withoutAttributes,
} from "../../reconcile/driver_settings.ts";

const ATTRIBUTES_FILE = ".gitattributes";
const STAMP_OFFER = `The stamp in the title of ${BACKLOG} makes any two branches conflict where ` +
  "there is no driver, as on a forge. `stepwell setup git --drop-stamp --apply` takes it out.";

/** An entry of the clone's git config that changes. An absent value is an absent entry. */
export interface ConfigChange {
  key: string;
  before?: string;
  after?: string;
}

/** What `setup git` would change, or has changed. */
export type SetupGitResult =
  & {
    config: ConfigChange[];
    /** Set if the backlog's title has a stamp, which `dropStamp` would take out. */
    hasStamp?: true;
  }
  & (
    | Preview
    | { applied: true; written: string[] }
  );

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
    if (!input.remove) requirePlan(planRoot);
    await requireRepository(codeRoot);
    const config = await configChanges(codeRoot, input.remove ?? false);
    const fileChanges = () => [
      ...attributeChanges(codeRoot, input.remove ?? false),
      ...input.dropStamp ? stampChanges(codeRoot) : [],
    ];
    const offersDrop = !input.dropStamp && !input.remove && stampChanges(codeRoot).length > 0;
    const hasStamp = offersDrop || undefined;
    if (input.dryRun !== false) {
      const changes = fileChanges();
      return { config, hasStamp, ...await previewOfFiles(changes, input, context) };
    }
    return await transact(codeRoot, async (commit) => {
      const changes = fileChanges();
      if (input.planId) await requirePlanId(changes, input.planId);
      for (const { key, after } of config) await writeConfig(codeRoot, key, after);
      commit(changes, {
        summary: input.remove ? "remove the merge driver" : "set up the merge driver",
      });
      return {
        applied: true,
        written: changes.map(({ path }) => shownCodePath(context, path)),
        config,
        ...hasStamp && changes.length + config.length > 0 && { hasStamp },
      };
    });
  },

  render: (result, style, { remove }) =>
    [
      renderOutcome(result, style, remove),
      ...result.hasStamp ? [`${style.yellow("note:")} ${STAMP_OFFER}`] : [],
    ].join("\n"),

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

function stampChanges(codeRoot: string): FileChange[] {
  const before = readText(join(codeRoot, BACKLOG));
  const title = scanLines(before ?? "").find(({ kind }) => /^h[123]$/.test(kind));
  if (!before || !title || !isStampedTitle(title.text)) return [];
  const after = before.slice(0, title.offset) + withoutStamp(title.text) +
    before.slice(title.offset + title.text.length);
  return [changeBetween({ path: BACKLOG, description: "drop the stamp", before, after })];
}

async function requireRepository(codeRoot: string): Promise<void> {
  const branch = await currentBranch(codeRoot);
  if (typeof branch === "string" || branch.error.code === "DETACHED_HEAD") return;
  throw new StepwellError(branch.error.code, branch.error.message, {
    hint: "Then run `stepwell setup git` again.",
  });
}

function attributeChanges(codeRoot: string, removes: boolean): FileChange[] {
  const before = readText(join(codeRoot, ATTRIBUTES_FILE));
  const after = removes ? withoutAttributes(before) : withAttributes(before);
  const description = removes ? "drop the merge driver" : "name the merge driver";
  return before === after
    ? []
    : [changeBetween({ path: ATTRIBUTES_FILE, description, before, after })];
}

async function configChanges(codeRoot: string, removes: boolean): Promise<ConfigChange[]> {
  // The config is the whole repository's, which may hold several plans.
  if (removes && await isAttributeUsedElsewhere(codeRoot, ATTRIBUTE)) return [];
  const changes: ConfigChange[] = [];
  for (const [key, value] of Object.entries(driverConfig(selfCommand()))) {
    const before = await readConfig(codeRoot, key);
    const after = removes ? undefined : value;
    if (before !== after) changes.push({ key, before, after });
  }
  return changes;
}
