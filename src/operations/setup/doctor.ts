import { plural } from "../../base/words.ts";
import { requireFolder, shownRoot } from "../context.ts";
import { defineOperation } from "../operation.ts";
import type { Diagnosis } from "../../project/health.ts";
import type { Style } from "../style.ts";

/** What `doctor` found. */
interface DoctorResult {
  root: string;
  /** Whether nothing has the status `problem`. */
  ok: boolean;
  diagnoses: Diagnosis[];
}

export const operation = defineOperation({
  summary: "Check that the plan, git and the coding agents are set up, and say how to mend them.",
  details: "It starts the merge driver and each agent's server as they are configured, so run it " +
    "only in a project that you trust. A problem makes it exit with 1; a warning does not.",
  examples: ["stepwell doctor"],
  effect: "run",
  sharing: "none",
  params: {},

  async run(_, context): Promise<DoctorResult> {
    requireFolder(context.codeRoot);
    // Help and completions load every operation, and need none of this.
    const { examineProject } = await import("./examine_project.ts");
    const { examineClients } = await import("../../agents/doctor/examine_clients.ts");
    const diagnoses = [...await examineProject(context), ...await examineClients(context)];
    return { root: shownRoot(context), ok: count(diagnoses, "problem") === 0, diagnoses };
  },

  render({ diagnoses }, style) {
    const width = Math.max(...diagnoses.map(({ topic }) => topic.length));
    const lines = diagnoses.flatMap(({ topic, status, message, fix }) => [
      `${mark(status, style)} ${style.bold(topic.padEnd(width))}  ${message}`,
      ...fix ? [`${" ".repeat(width + 4)}${style.cyan(`→ ${fix}`)}`] : [],
    ]);
    const counts = (["problem", "warning"] as const)
      .filter((status) => count(diagnoses, status) > 0)
      .map((status) => plural(count(diagnoses, status), status));
    return `${lines.join("\n")}\n\n${counts.join(", ") || "All is well"}.`;
  },

  failure: ({ ok, diagnoses }) =>
    ok ? undefined : {
      code: "UNHEALTHY",
      message: `doctor found ${plural(count(diagnoses, "problem"), "problem")}`,
      hint: "Follow the fix of each.",
    },
});

function count(diagnoses: readonly Diagnosis[], wanted: Diagnosis["status"]): number {
  return diagnoses.filter(({ status }) => status === wanted).length;
}

function mark(status: Diagnosis["status"], style: Style): string {
  return { ok: style.green("✓"), warning: style.yellow("!"), problem: style.red("✗") }[status];
}
