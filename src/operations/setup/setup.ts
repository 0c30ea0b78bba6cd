import { StepwellError } from "../../base/error.ts";
import { host, nativePath } from "../../host/mod.ts";
import { dirname } from "../../host/path.ts";
import { planIdOf, requirePlanId } from "../../project/plan_id.ts";
import { transact } from "../../store/journal/transaction.ts";
import { missingFiles } from "../../store/plan/location.ts";
import { changesView, type ChangeView } from "../changes.ts";
import { shownCodePath, shownRoot } from "../context.ts";
import { defineOperation, type Operation, TOOL_SETS } from "../operation.ts";
import { choice, flag, list, optional } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { renderWrite, writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";
import { planInstall, planRemoval, pruneFolders } from "./client_files.ts";
import { type ClientName, CLIENTS } from "./clients.ts";
import { currentInstallation, launcherOf } from "./launcher.ts";

/** What `setup` would change in a coding agent's files, or has changed. */
export type SetupResult = WriteResult<{
  /** The agent, as the command names it. */
  client: ClientName;
}>;

const params = {
  tools: optional(list(
    choice("The server's tool sets", { values: TOOL_SETS, placeholder: "SETS" }),
    { commas: true },
  )),
  remove: flag("Take stepwell out of these files again"),
  ...writeParams,
};

export function setupOperation(name: ClientName): Operation<typeof params, SetupResult> {
  const client = CLIENTS[name];
  return defineOperation<typeof params, SetupResult>({
    summary: `Give ${client.title} the MCP server, the skills and short instructions.`,
    details: `It adds the server to ${client.settings[0]}, the skills to ${client.skills} and a ` +
      `marked section to ${client.instructions[0]}. All else in those files stays, comments ` +
      "included. Run it again after an upgrade to refresh the skills.",
    examples: [
      `stepwell setup ${name} --apply`,
      `stepwell setup ${name} --tools plan,pipeline --apply`,
      `stepwell setup ${name} --remove --apply`,
    ],
    effect: "write",
    params,

    async run(input, context): Promise<SetupResult> {
      const { codeRoot } = context;
      requireFolder(codeRoot);
      const plan = () => input.remove ? planRemoval(codeRoot, client) : install();
      const install = () => {
        const { words, isPortable } = launcherOf(currentInstallation(codeRoot));
        const { changes } = planInstall(codeRoot, client, { launcher: words, tools: input.tools });
        return { changes, warnings: installWarnings(codeRoot, isPortable) };
      };
      const facts = (warnings: string[]) => ({
        client: name,
        ...warnings.length > 0 && { warnings },
      });

      if (input.dryRun !== false) {
        const { changes, warnings } = plan();
        return {
          root: shownRoot(context),
          ...facts(warnings),
          dryRun: true,
          applied: false,
          planId: await planIdOf(changes),
          ...changesView(changes, input.detail ?? context.detail, context),
        };
      }
      return await transact(codeRoot, async (commit): Promise<SetupResult> => {
        const { changes, warnings } = plan();
        if (input.planId) await requirePlanId(changes, input.planId);
        const entry = commit(changes, {
          summary: `setup ${name}${input.remove ? " --remove" : ""}`,
        });
        pruneFolders(codeRoot, changes);
        const messages = input.remove
          ? [`stepwell is no longer set up for ${client.title}`]
          : [`stepwell is set up for ${client.title}`, client.next];
        return {
          applied: true,
          ...facts(warnings),
          written: changes.map(({ path }) => shownCodePath(context, path)),
          verification: { ok: true, messages },
          entry,
        };
      });
    },

    ...writeView,
    render,
  });
}

function requireFolder(codeRoot: string): void {
  if (host.stat(codeRoot)?.kind === "folder") return;
  throw new StepwellError("NOT_A_FOLDER", `${nativePath(codeRoot)} is no folder`, {
    hint: "Give --root the folder of your project.",
  });
}

function installWarnings(codeRoot: string, isPortable: boolean): string[] {
  const warnings: string[] = [];
  if (!isPortable) {
    warnings.push(
      "the entry starts stepwell by a path of this machine. Before you commit it, install " +
        "stepwell on the PATH and run this again",
    );
  }
  if (missingFiles(codeRoot).length > 0) {
    warnings.push("this folder has no plan yet; `stepwell init` creates one");
  }
  return warnings;
}

/** Whole skills would bury the few lines that change in the user's own files, so they are listed. */
function render(result: SetupResult, style: Style): string {
  if (result.applied) return renderWrite(result, style);
  const isWholeSkill = ({ description, diff = "" }: ChangeView) =>
    description === "skill" && /^@@ (?:-0,0|\S+ \+0,0) /.test(diff);
  const skills = result.changes.filter(isWholeSkill);
  const changes = result.changes.filter((change) => !isWholeSkill(change));
  if (skills.length > 0) {
    const lines = skills.map(({ file, diff }) =>
      `${diff!.startsWith("@@ -0,0") ? "+" : "-"}${style.path(file)}`
    );
    changes.push({
      file: dirname(dirname(skills[0]!.file)),
      description: "skills",
      diff: lines.join("\n"),
    });
  }
  return renderWrite({ ...result, changes }, style);
}
