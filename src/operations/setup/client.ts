import { dirname } from "pathe";
import { type ClientName, CLIENTS } from "../../agents/clients/mod.ts";
import { planRemoval, pruneFolders } from "../../agents/setup/client_files.ts";
import { type Outlook, planSetup } from "../../agents/setup/plan_setup.ts";
import type { ChangeView } from "../changes.ts";
import { requireFolder } from "../context.ts";
import { defineOperation, type Operation, TOOL_SETS } from "../operation.ts";
import { choice, flag, several } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { runFilesWrite } from "../write_files.ts";
import { renderWrite, writeView } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";

/** What `setup` would change in a coding agent's files, or has changed. */
type SetupResult = WriteResult<
  {
    /** The agent, as the command names it. */
    client: ClientName;
  } & Outlook
>;

const params = {
  tools: several(choice("The server's tool sets (loop for a new entry)", {
    values: TOOL_SETS,
    placeholder: "SETS",
  })),
  remove: flag("Take stepwell out of these files again"),
  ...writeParams,
};

export function setupOperation(name: ClientName): Operation<typeof params, SetupResult> {
  const client = CLIENTS[name];
  return defineOperation<typeof params, SetupResult>({
    summary: `Give ${client.title} the MCP server, the skills and short instructions.`,
    details: `It adds the server to ${client.settings[0]}, the skills to ${client.skills} and a ` +
      `marked section to ${client.instructions[0]}. ` +
      (client.hooks ? "It allows the tools, and adds a start hook that gives the brief. " : "") +
      "All else in those files stays, comments included. Run it again after an upgrade.",
    examples: [
      `stepwell setup ${name} --apply`,
      `stepwell setup ${name} --tools loop,pipeline --apply`,
      `stepwell setup ${name} --remove --apply`,
    ],
    effect: "write",
    sharing: "none",
    params,

    async run(input, context): Promise<SetupResult> {
      const { codeRoot } = context;
      requireFolder(codeRoot);
      return await runFilesWrite(input, context, {
        root: "codeRoot",
        plan() {
          const { changes, warnings, ...outlook } = input.remove
            ? planRemoval(codeRoot, client)
            : planSetup(codeRoot, client, input.tools);
          return {
            changes,
            facts: { client: name, ...outlook },
            warnings,
            summary: `setup ${name}${input.remove ? " --remove" : ""}`,
            outcomes: input.remove
              ? [`stepwell is no longer set up for ${client.title}`]
              : [`stepwell is set up for ${client.title}`, ...client.next],
            afterwards: () => pruneFolders(codeRoot, changes),
          };
        },
      });
    },

    ...writeView,
    render,
  });
}

function render(result: SetupResult, style: Style): string {
  const { allows, next = [] } = result;
  if (result.applied) return [renderWrite(result, style), ...style.notes([allows])].join("\n");
  const steps = next.length > 0
    ? ["Left for you to do afterwards:", ...next.map((step) => `  ${step}`)]
    : [];
  const outlook = [...allows ? [allows] : [], ...steps];
  const preview = renderWrite(
    { ...result, changes: withSkillsListed(result.changes, style) },
    style,
  );
  return outlook.length > 0 ? `${preview}\n\n${outlook.join("\n")}` : preview;
}

/** Whole skills would bury the few lines that change in the user's own files, so they are listed. */
function withSkillsListed(all: readonly ChangeView[], style: Style): ChangeView[] {
  const isWholeSkill = ({ file, diff = "" }: ChangeView) =>
    file.endsWith("SKILL.md") && /^@@ (?:-0,0|\S+ \+0,0) /.test(diff);
  const skills = all.filter(isWholeSkill);
  const changes = all.filter((change) => !isWholeSkill(change));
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
  return changes;
}
