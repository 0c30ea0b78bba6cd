import { dirname } from "pathe";
import { absolutePath, host } from "../../host/mod.ts";
import { withStates } from "../../plan/query/readiness.ts";
import { controlsOf } from "../../project/caller.ts";
import { readingOf } from "../../project/read.ts";
import { validateWithHistory } from "../../project/validate_history.ts";
import type { Objection } from "../../project/verify/objections.ts";
import { type Verification, verifySince } from "../../project/verify/verify.ts";
import { shownPath } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { flag, optionalText, text } from "../params.ts";
import { jobs } from "../pipeline/pipeline_operation.ts";
import { indented, printable, renderStatus } from "../pipeline/rendering.ts";
import { INTERRUPTED_EXIT_CODE } from "../pipeline/replies.ts";
import { warningsOf } from "../problems.ts";
import type { Style } from "../style.ts";
import { adviceOf, verdictOf, type VerifiedItem, type VerifyResult } from "./result.ts";

export const operation = defineOperation({
  summary: "For CI: run the checks of every item that this branch has finished.",
  details: "It finds the items that were finished since the merge base, and those that a commit " +
    "message closes (`Closes H2`). It trusts no note and no cache. It exits with 1 if a check " +
    "fails, the plan is invalid, an item was finished unverified, by force or with a weaker " +
    "Check, or a step, a case or an old test was changed. On GitHub Actions it also writes " +
    "annotations and a job summary.",
  examples: [
    "stepwell verify --since origin/main",
    "stepwell verify --since main --allow-changed-steps --junit reports/verify.xml",
  ],
  effect: "run",
  interruptible: true,
  params: {
    since: text("The branch that this work goes into, such as origin/main", { placeholder: "REF" }),
    allowUnverified: flag("Only report an item that is unverified or forced, or lost a check"),
    allowChangedSteps: flag("Only report a step, a case or an old test that was changed"),
    junit: optionalText("Write a JUnit report to this file", "FILE"),
    jobs,
  },

  async run(input, context): Promise<VerifyResult> {
    const remote = context.store.trunk;
    const found = await verifySince(input.since, context, {
      ...controlsOf(context, input),
      idsArriving: remote &&
        (async (plan, base) =>
          (await import("../../landing/arrivals.ts")).idsArriving(plan, { remote, base })),
    });
    const isAllowed = ({ code }: Objection) =>
      code === "STEP_CHANGED" || code === "ALTERED"
        ? !!input.allowChangedSteps
        : code !== "CHECK_FAILED" && !!input.allowUnverified;
    const items = found.items.map((one) => itemOf(one, isAllowed))
      .map((item) => ({ ...item, file: shownPath(context, item.file) }));
    const findings = warningsOf((await validateWithHistory(found.plan, context)).findings, context);
    const result: VerifyResult = {
      ok: findings.length === 0 && items.every(({ outcome }) => outcome !== "failed"),
      since: input.since,
      base: found.base,
      items: withStates(items, await readingOf(found.plan, context)),
      failures: found.failures,
      runs: found.runs.map(({ record }) => record.id),
      findings,
      warnings: found.remarks,
      interrupted: found.runs.some(({ record }) => record.status === "interrupted") || undefined,
      junit: input.junit && absolutePath(input.junit, context.cwd),
    };
    if (result.junit) {
      const { verificationReport } = await import("./junit.ts");
      host.makeFolder(dirname(result.junit));
      host.writeFile(result.junit, verificationReport(result, found.runs));
    }
    if (host.env("GITHUB_ACTIONS") === "true") {
      (await import("./github.ts")).reportToGitHub(result, context);
    }
    return result;
  },

  render: renderVerification,

  failure: (result) =>
    result.ok ? undefined : {
      code: result.interrupted ? "INTERRUPTED" : "NOT_VERIFIED",
      message: verdictOf(result),
      hint: adviceOf(result).join(" "),
      exitCode: result.interrupted && INTERRUPTED_EXIT_CODE,
    },
});

function itemOf(
  { item: { id, title }, place, by, checks, objections, citation }: Verification["items"][number],
  isAllowed: (objection: Objection) => boolean,
): VerifiedItem {
  const problems = objections.map((objection) => ({ ...objection, allowed: isAllowed(objection) }));
  const passing = problems.length > 0 ? "allowed" : citation?.verdict ?? "unchecked";
  const outcome = problems.every(({ allowed }) => allowed) ? passing : "failed";
  const isWaived = problems.some(({ code }) => code === "UNVERIFIED");
  const verdict = isWaived ? "unverified" : checks.length === 0 ? "unchecked" : citation?.verdict;
  const basis = isWaived ? undefined : citation?.basis;
  return { id, title, ...place, finishedBy: by, checks, outcome, verdict, basis, problems };
}

function renderVerification(result: VerifyResult, style: Style): string {
  const { ok, items, failures, findings, warnings, junit } = result;
  const parts = [
    ...failures.filter(({ details }) => details.length > 0).map(({ step, message, details }) => [
      `The check ${style.bold(step)} ${oneLine(message)}`,
      ...indented(details, 2),
    ]),
    items.flatMap((item) => renderItem(item, style)),
    findings.map(({ file, line, code, message }) =>
      `${style.bold(`${style.path(file)}:${line}`)}: ${style.red(code)}: ${oneLine(message)}`
    ),
    warnings.map((warning) => `${style.yellow("warning:")} ${oneLine(warning)}`),
    [
      `${ok ? style.green("✓") : style.red("✗")} ${verdictOf(result)}`,
      ...adviceOf(result).map((advice) => `  ${advice}`),
      ...junit ? [style.dim(`  The JUnit report is in ${style.path(junit)}.`)] : [],
    ],
  ];
  const text = parts.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  // GitHub's runner obeys `##[name]` anywhere in a line, and `::name` at its start.
  return text.join("\n\n").replaceAll("##[", "## [").replace(/^(\s*)::/gm, "$1│ ::");
}

function renderItem(
  { id, title, outcome, checks, basis, problems }: VerifiedItem,
  style: Style,
): string[] {
  const names = checks.length > 0 ? style.dim(`  ${oneLine(checks.join(", "))}`) : "";
  return [
    `${style.bold(oneLine(id))} ${renderStatus(outcome, style)}  ${oneLine(title)}${names}`,
    ...outcome === "proven" ? [style.dim(`  ${oneLine(basis!)}`)] : [],
    ...problems.map(({ message, allowed }) =>
      `  ${allowed ? style.yellow("allowed:") : style.red("✗")} ${oneLine(message)}`
    ),
  ];
}

function oneLine(text: string): string {
  return printable(text).replaceAll("\n", " ");
}
