/** How a command that is no runner learns of the jobs of other machines. */
import { currentBranch } from "../../git/run.ts";
import type { Folders } from "../../store/plan/location.ts";
import { DECIDABLE, isActive, type Job } from "../state/job.ts";
import { WorkFolder } from "../state/work_folder.ts";

/** A mere look must not hang on a remote that is away. */
const GLANCE = { maxAgeMs: 10_000, timeoutMs: 4000 };

/** The item's job on any machine. Work that is only this clone's needs no remote. */
export async function findJob(folder: WorkFolder, folders: Folders, id: string): Promise<Job> {
  const own = folder.job(id);
  if (own && !own.pushes && (isActive(own) || DECIDABLE.includes(own.stage))) return own;
  await lookElsewhere(folder, folders);
  return folder.jobsEverywhere().find((job) => job.id === id) ?? folder.requireJob(id);
}

/** Asks the remote only if the last look is some time ago. */
export async function glanceElsewhere(folders: Folders): Promise<void> {
  const folder = WorkFolder.find(folders.codeRoot);
  if (folder && Date.now() - folder.elsewhere().seenAt >= GLANCE.maxAgeMs) {
    await lookElsewhere(folder, folders, GLANCE);
  }
}

/** Brings `folder.elsewhere` up to date. Without an answer it stays as it was last seen. */
async function lookElsewhere(
  folder: WorkFolder,
  { store }: Folders,
  limits: { timeoutMs?: number } = {},
): Promise<void> {
  if (!store.trunk) return;
  const trunk = store.trunk.configuredName ?? await currentBranch(folder.repository.top);
  const { WorkRefs } = await import("./work_refs.ts");
  const refs = new WorkRefs(folder, typeof trunk === "string" ? trunk : "HEAD");
  await refs.fetch(limits);
}
