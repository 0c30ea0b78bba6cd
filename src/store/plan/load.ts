import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { host, nativePath } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { isPlanFile, PLAN_FILES } from "../../plan/format/paths.ts";
import { Plan } from "../../plan/plan.ts";
import { CODES } from "../../plan/validate/codes.ts";
import { JOURNAL } from "../local_folder.ts";
import { missingFiles, planPaths } from "./location.ts";

const OPTIMISTIC_READS = 5;
const REMEMBERED_PROJECTS = 8;

/**
 * The files last read from each root. But for a glance they are always read again, and only one
 * whose text is the same keeps its parse, so this can never be stale.
 */
const remembered = new Map<
  string,
  Pick<Plan, "files"> & { whole?: { plan: Plan; signature: string } }
>();

export interface LoadOptions {
  /** Read these files alone. */
  only?: readonly string[];
  /** Leave out missing files rather than fail. */
  lenient?: boolean;
}

/** Reads the plan as it was at one moment, without the lock and without creating anything. */
export async function loadPlan(root: string, options: LoadOptions = {}): Promise<Plan> {
  for (let attempt = 0; attempt < OPTIMISTIC_READS; attempt++) {
    const before = signatureOf(root);
    if (host.stat(join(root, JOURNAL))) break;
    const texts = readTexts(root, options.only);
    if (!host.stat(join(root, JOURNAL)) && signatureOf(root) === before) {
      const plan = planFrom(root, texts, options);
      if (!options.only && !options.lenient) {
        remembered.get(root)!.whole = { plan, signature: before };
      }
      return plan;
    }
  }
  // A write is under way or was interrupted: queue behind it.
  const { transact } = await import("../journal/transaction.ts");
  return await transact(root, () => readPlan(root, options));
}

/** For a loop that looks many times a second: it reads nothing unless a file has been written. */
export async function glanceAtPlan(root: string): Promise<Plan> {
  const { whole } = remembered.get(root) ?? {};
  return whole?.signature === signatureOf(root) ? whole.plan : await loadPlan(root);
}

/** Reads the plan's files as they are. For callers that hold the lock. */
export function readPlan(root: string, options: LoadOptions = {}): Plan {
  return planFrom(root, readTexts(root, options.only), options);
}

/** Spares the next read of this root from parsing what is already parsed. */
export function rememberPlan(root: string, plan: Plan): void {
  const files = new Map([...remembered.get(root)?.files ?? [], ...plan.files]);
  remembered.delete(root);
  remembered.set(root, { files });
  if (remembered.size > REMEMBERED_PROJECTS) remembered.delete(remembered.keys().next().value!);
}

/** The plan with these texts. What this process has read of the same files is not read again. */
export function planWith(root: string, texts: ReadonlyMap<string, string>): Plan {
  return new Plan([...texts].filter(([path]) => isPlanFile(path)), remembered.get(root));
}

/** Differs once any of the plan's files has been written, added or removed. */
export function signatureOf(root: string): string {
  return planPaths(root).map((path) => `${path}=${host.stat(join(root, path))?.signature}`).join();
}

/** Fails unless the `required` files exist. */
export function requirePlan(root: string, required: readonly string[] = PLAN_FILES): void {
  const missing = missingFiles(root);
  if (missing.length === PLAN_FILES.length) throw notInitialized(root);
  const lacking = missing.filter((path) => required.includes(path));
  if (lacking.length === 0) return;
  const message = `missing required file: ${lacking.join(", ")} in ${nativePath(root)}`;
  throw new StepwellError("MISSING_FILE", message, {
    hint: "Restore it from git, or run `stepwell init`, which creates only what is missing. " +
      "If the other files are no STEPWELL plan, leave this project as it is.",
    data: { missing },
  });
}

export function notInitialized(root: string): StepwellError {
  const state = host.stat(root)?.kind === "folder" ? "has no STEPWELL plan" : "is no folder";
  return new StepwellError("PROJECT_NOT_INITIALIZED", `${nativePath(root)} ${state}`, {
    hint: CODES.PROJECT_NOT_INITIALIZED.hint,
    data: { missing: [...PLAN_FILES] },
  });
}

/** The texts of those files that exist. */
export function readTexts(
  root: string,
  paths: readonly string[] = planPaths(root),
): Map<string, string> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    const text = readText(join(root, path));
    if (text !== undefined) texts.set(path, text);
  }
  return texts;
}

function planFrom(root: string, texts: Map<string, string>, options: LoadOptions): Plan {
  const required = options.only ?? PLAN_FILES;
  if (!options.lenient && !required.every((path) => texts.has(path))) requirePlan(root, required);
  const plan = new Plan(texts, remembered.get(root));
  rememberPlan(root, plan);
  return plan;
}
