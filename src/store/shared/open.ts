/** Gets a project ready to be read. A fresh copy costs two small files more than an unshared plan. */
import { type Folders, foldersOf } from "../plan/location.ts";
import { unlinkedPlan } from "../sharing.ts";
import { isFresh, readState } from "./state.ts";

/**
 * The project's folders, after a shared plan has been fetched if it is older than `maxAgeMs`. A
 * remote that does not answer is an error only if the clone has no copy yet.
 */
export async function openFolders(
  codeRoot: string,
  { maxAgeMs }: { maxAgeMs?: number } = {},
): Promise<Folders> {
  const folders = foldersOf(codeRoot);
  const plan = folders.shared ?? unlinkedPlan(codeRoot);
  if (!plan) return folders;
  const limit = maxAgeMs ?? plan.maxAgeSeconds * 1000;
  const state = readState(plan);
  const isSettled = folders.shared && (plan.isConfigured || !state.hasLeft);
  if (isSettled && isFresh(state, limit)) return folders;
  await (await import("./refresh.ts")).refresh(plan, { maxAgeMs: limit, isGuess: !folders.shared });
  return foldersOf(codeRoot);
}
