/** Findings and warnings as results give them. */
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import { CODES, type Problem } from "../plan/validate/codes.ts";
import { notInitialized } from "../store/plan/load.ts";
import { shownCodePath, shownPath, shownRoot } from "./context.ts";
import type { Context } from "./operation.ts";

/** A finding or a warning. */
export interface Warning {
  code: string;
  file: string;
  line?: number;
  message: string;
  /** What to do about it. */
  hint: string;
}

export function warningsOf(problems: readonly Problem[], context: Context): Warning[] {
  const paths = new Map<string, string>();
  return problems.map(({ code, file, line, message }) => {
    const show = file === PIPELINE_FILE ? shownCodePath : shownPath;
    if (!paths.has(file)) paths.set(file, show(context, file));
    return { code, file: paths.get(file)!, line, message, hint: CODES[code].hint };
  });
}

export function uninitializedWarning(context: Context): Warning {
  const { code, message, hint } = notInitialized(context.planRoot);
  return { code, file: shownRoot(context), message: `${message}. ${hint}`, hint };
}
