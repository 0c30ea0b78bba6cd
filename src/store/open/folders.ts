/** Opens a project. Only here is it decided which store keeps its plan. */
import { host } from "../../host/mod.ts";
import { LENT_PLAN } from "../local_folder.ts";
import type { Folders } from "../plan/location.ts";
import { sharedPlanOf } from "../sharing.ts";
import { localStore } from "./local_store.ts";
import { sharedStore } from "./shared_store.ts";

/** Says where the plan of the project in `codeRoot` lies. It starts no git. */
export function foldersOf(codeRoot: string): Folders {
  const shared = sharedPlanOf(codeRoot);
  const lent = `${codeRoot}/${LENT_PLAN}`;
  if (shared && host.stat(lent)) return { codeRoot, planRoot: lent, store: localStore(lent) };
  return shared
    ? { codeRoot, planRoot: shared.folder, store: sharedStore(codeRoot, shared) }
    : { codeRoot, planRoot: codeRoot, store: localStore(codeRoot) };
}

/** The same, after the plan has been refreshed. */
export async function openFolders(
  codeRoot: string,
  limit?: { maxAgeMs?: number },
): Promise<Folders> {
  const folders = foldersOf(codeRoot);
  return await folders.store.refresh(limit) ? foldersOf(codeRoot) : folders;
}
