import { fetchedText, plural } from "../../base/words.ts";
import { nativePath } from "../../host/mod.ts";
import { requirePlan } from "../../store/plan/load.ts";
import { explainProblem, statusIfShared, type TeamStatus } from "../../team/status.ts";
import { defineOperation } from "../operation.ts";
import { flag } from "../params.ts";
import type { Style } from "../style.ts";

type TeamStatusResult = { shared: false; folder: string } | ({ shared: true } & TeamStatus);

export const operation = defineOperation({
  summary: "Show where the shared plan is, how fresh it is, what is unsent and what waits to land.",
  examples: ["stepwell team status", "stepwell team status --fetch --json"],
  effect: "read",
  sharing: "own",
  params: { fetch: flag("Ask the remote even if the copy is fresh") },

  async run({ fetch }, context): Promise<TeamStatusResult> {
    if (fetch) await context.store.refresh({ maxAgeMs: 0 });
    const status = await statusIfShared(context.codeRoot);
    if (status) return { shared: true, ...status };
    requirePlan(context.codeRoot, []);
    return { shared: false, folder: nativePath(context.codeRoot) };
  },

  render(result, style) {
    if (!result.shared) {
      return "The plan travels with the code. `stepwell team init` shares it through the remote.";
    }
    const { branch, remote, folder, unsent, conflicts, waiting, renumbered } = result;
    const rows = [
      ["Branch", `${branch} of ${remote}`],
      ["Folder", style.path(folder)],
      ["Fetched", fetchedText(result.ageSeconds)],
      ["State", stateText(result, style)],
    ];
    const list = (heading: string, lines: string[][]) =>
      lines.length > 0 ? [`${style.bold(heading)}\n${style.table(lines, { indent: 2 })}`] : [];
    return [
      style.facts(rows),
      ...list("Unsent", unsent.map((subject) => [subject])),
      ...list("Conflicts", conflicts.map(({ id, file }) => [style.cyan(id), style.path(file)])),
      ...list(
        "Waiting to land",
        waiting.map(({ id, title, branch, commit, doubt }) => [
          style.cyan(id),
          title,
          style.dim(`${branch} at ${commit.slice(0, 7)}`),
          ...doubt ? [style.yellow(doubt)] : [],
        ]),
      ),
      ...list("Renumbered", renumbered.map(({ from, to }) => [`${from} is now ${to}`])),
      ...result.hasOldEdits
        ? ["This branch has edited its old copy of the plan; see `stepwell team sync`."]
        : [],
    ].join("\n\n");
  },
});

function stateText(status: TeamStatus, style: Style): string {
  const { state, problem, unsent, conflicts } = status;
  if (state === "left") {
    const then = unsent.length > 0 ? ", and then `stepwell team leave` adds what is unsent" : "";
    return style.yellow(`the plan has moved back into the code; pull the trunk${then}`);
  }
  if (problem) {
    const { message, hint } = explainProblem(status)!;
    return state === "offline"
      ? `${style.yellow("offline")}: ${problem.message?.split("\n")[0]}`
      : `${style.red(message)}\n${hint}`;
  }
  if (state === "conflicts") {
    return style.yellow(`${plural(conflicts.length, "conflict")} to settle`);
  }
  return state === "unsent"
    ? `${
      style.yellow(`${plural(unsent.length, "change")} unsent`)
    }; the next write or \`stepwell team sync\` sends that`
    : style.green("in step");
}
