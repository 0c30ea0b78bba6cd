/** Remembers whether a worktree's old copy is edited, because finding that out takes several gits. */
import { join } from "pathe";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { BACKLOG, PLAN_FILES } from "../../plan/format/paths.ts";
import { ensureLocalFolder, LOCAL_FOLDER } from "../local_folder.ts";
import type { SharedPlan } from "../sharing.ts";

/** `undefined` if the files have changed since it was last found out. */
export function knownVerdict(codeRoot: string, plan: SharedPlan): boolean | undefined {
  if (!host.stat(join(codeRoot, BACKLOG))) return false;
  const text = readText(pathOf(codeRoot, plan));
  return [true, false].find((isEdited) => text === recordOf(codeRoot, isEdited));
}

export function keepVerdict(codeRoot: string, plan: SharedPlan, isEdited: boolean): void {
  ensureLocalFolder(plan.folder);
  replaceFile(pathOf(codeRoot, plan), recordOf(codeRoot, isEdited));
}

export function forgetVerdict(codeRoot: string, plan: SharedPlan): void {
  host.remove(pathOf(codeRoot, plan));
}

function recordOf(codeRoot: string, isEdited: boolean): string {
  const signatures = PLAN_FILES.map((path) => host.stat(join(codeRoot, path))?.signature);
  return JSON.stringify({ signatures, isEdited });
}

function pathOf(codeRoot: string, { folder }: SharedPlan): string {
  return join(folder, LOCAL_FOLDER, `old-copy${codeRoot.replace(/\W/g, "-").slice(-200)}.json`);
}
