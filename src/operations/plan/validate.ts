import { plural } from "../../base/words.ts";
import { loadPlan, requirePlan } from "../../store/plan/load.ts";
import { annotationLine } from "../annotation.ts";
import { validateWithHistory } from "../../project/validate_history.ts";
import { defineOperation } from "../operation.ts";
import { choice, optional } from "../params.ts";
import { structured } from "../plan_params.ts";
import { uninitializedWarning, type Warning, warningsOf } from "../problems.ts";
import type { Style } from "../style.ts";

/** What validation found. */
export interface ValidateResult {
  findings: Warning[];
  warnings: Warning[];
  /** Those that a marker on their line accepts. */
  acknowledged: Warning[];
  /** Whether there are no findings. */
  ok: boolean;
}

/** The one finding whose message has its hint already. */
const HINTED = "PROJECT_NOT_INITIALIZED";

export const operation = defineOperation({
  summary: "Check that the plan's files are well formed and consistent.",
  details: "Findings make it exit with 1; warnings do not. `--format github` prints them as " +
    "annotations for GitHub Actions.",
  examples: ["stepwell validate", "stepwell validate --format github"],
  effect: "read",
  params: {
    structured,
    format: optional(choice("How to print", { values: ["text", "github"], only: "cli" })),
  },

  async run(_, context): Promise<ValidateResult> {
    const plan = await loadPlan(context.planRoot, { lenient: true });
    if (plan.files.size === 0) {
      const findings = [uninitializedWarning(context)];
      return { findings, warnings: [], acknowledged: [], ok: false };
    }
    requirePlan(context.planRoot);
    const { findings, warnings, acknowledged } = await validateWithHistory(plan, context);
    return {
      findings: warningsOf(findings, context),
      warnings: warningsOf(warnings, context),
      acknowledged: warningsOf(acknowledged, context),
      ok: findings.length === 0,
    };
  },

  render({ findings, warnings, acknowledged, ok }, style, { format }) {
    const counts = [
      ok ? "The plan is valid" : plural(findings.length, "finding"),
      ...warnings.length > 0 ? [plural(warnings.length, "warning")] : [],
      ...acknowledged.length > 0 ? [`${acknowledged.length} accepted`] : [],
    ];
    const describe = format === "github" ? annotations : listing;
    return [
      ...describe(findings, "error", style),
      ...describe(warnings, "warning", style),
      `${ok ? style.green("✓") : style.red("✗")} ${counts.join(", ")}`,
    ].join("\n");
  },

  failure: ({ ok, findings }) =>
    ok ? undefined : {
      code: "INVALID_PLAN",
      message: `the plan has ${plural(findings.length, "finding")}`,
      hint: "Follow the hint of each; `stepwell repair` mends some by itself.",
    },
});

/** A run of one code shares its hint. */
function listing(problems: Warning[], level: "error" | "warning", style: Style): string[] {
  const colour = level === "error" ? style.red : style.yellow;
  return problems.flatMap(({ code, file, line, message, hint }, index) => {
    const place = style.path(file) + (line === undefined ? "" : `:${line}`);
    const isLastOfRun = problems[index + 1]?.code !== code && code !== HINTED;
    return [
      `${style.bold(place)}: ${colour(`${level} ${code}`)}: ${message}`,
      ...isLastOfRun ? [`  ${style.dim(hint)}`] : [],
    ];
  });
}

function annotations(problems: Warning[], level: "error" | "warning", style: Style): string[] {
  return problems.map(({ code, file, line, message, hint }) => {
    const text = code === HINTED ? message : `${message}. ${hint}`;
    return annotationLine({ level, title: code, message: text, file: style.path(file), line });
  });
}
