/** Which pipeline steps must pass before an item is done. */
import { join } from "pathe";
import { unlessRefused } from "../base/error.ts";
import type { PipelineStep } from "../pipeline/definition/definition.ts";
import { PIPELINE_FILE, readStoredText } from "../pipeline/layout.ts";
import type { Item } from "../plan/item/item.ts";
import type { Folders } from "../store/plan/location.ts";

/** The steps of the item's own Check, and those that the pipeline requires of every item. */
export async function checksOf(
  item: Item,
  { codeRoot }: Pick<Folders, "codeRoot">,
): Promise<string[]> {
  return checksWith(item, await requiredChecks(codeRoot));
}

/** `checksOf` for a caller that has many items, and so reads the pipeline once. */
export function checksWith(
  { checks }: Pick<Item, "checks">,
  required: readonly string[],
): string[] {
  return [...new Set([...checks, ...required])];
}

/** The pipeline's steps. Gives nothing while it is being mended, which is for `done` to report. */
async function declaredSteps(
  codeRoot: string,
): Promise<readonly PipelineStep[] | undefined> {
  const { findPipeline } = await import("../pipeline/definition/definition.ts");
  return unlessRefused(() => findPipeline(codeRoot)?.steps ?? [], undefined);
}

export async function stepNames(codeRoot: string): Promise<string[] | undefined> {
  return (await declaredSteps(codeRoot))?.map(({ name }) => name);
}

/** The command of each of these steps, by its name. */
export async function commandsOf(
  names: readonly string[],
  codeRoot: string,
): Promise<Record<string, string> | undefined> {
  const steps = (await declaredSteps(codeRoot))?.filter(({ name }) => names.includes(name));
  return steps?.[0] && Object.fromEntries(steps.map(({ name, run }) => [name, commandLine(run)]));
}

export function commandLine(run: string | readonly string[]): string {
  return [run].flat().join(" ").trim();
}

/** The checks that were taken from the item, and that its `steps` do not make up for. */
export async function lostChecksOf(
  item: Item,
  steps: readonly string[],
  { codeRoot }: Pick<Folders, "codeRoot">,
): Promise<readonly string[]> {
  const earlier = item.get("droppedCheck") ?? [];
  if (earlier.length === 0 || steps.length === 0) return earlier;
  const { findPipeline } = await import("../pipeline/definition/definition.ts");
  const { lostChecks } = await import("../pipeline/definition/graph.ts");
  return lostChecks(findPipeline(codeRoot)?.steps ?? [], { earlier, present: steps });
}

/** The pipeline's `required`. It fails if a pipeline that may have one cannot be read. */
export async function requiredChecks(codeRoot: string): Promise<string[]> {
  if (!mayRequireChecks(codeRoot)) return [];
  return (await import("../pipeline/definition/definition.ts")).loadPipeline(codeRoot).required;
}

/** The YAML parser takes longer to load than most commands take to run, so this goes without. */
export function mayRequireChecks(codeRoot: string): boolean {
  const text = readStoredText(join(codeRoot, PIPELINE_FILE));
  return /^(?![ \t]*#).*required["']?\s*:/m.test(text ?? "");
}

/** Whether a step may run several lines, as far as that shows without the YAML parser. */
export function mayHaveScripts(codeRoot: string): boolean {
  const text = readStoredText(join(codeRoot, PIPELINE_FILE));
  return /:[ \t]+(?:&\S+[ \t]+)?[|>]|\\n/.test(text ?? "");
}
