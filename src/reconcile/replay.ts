/** Puts unsent commits on top of the remote's, merging by item. */
import type { NewCommit } from "../git/commits.ts";
import type { PastCommit } from "../git/history.ts";
import { sha256 } from "../host/mod.ts";
import { changesBetween } from "../markdown/edit.ts";
import { CONFLICTS_FOLDER, isMergedFile } from "../plan/format/paths.ts";
import { planOf, type Snapshot } from "../plan/merge/plan_merge.ts";
import { mapThree, prevailing, type Three } from "../plan/merge/three_way.ts";
import { type Clash, mergeUnattended, type UnattendedMerge } from "../plan/merge/unattended.ts";

/** Each commit costs one merge, so any before the last of these go as one. */
const MOST_COMMITS = 30;

/** Merges all the files of two versions of the branch. What clashes goes into files of its own. */
export async function mergeCopies(
  versions: Three<Snapshot>,
  reservedIds?: readonly string[],
): Promise<UnattendedMerge> {
  const plans = mapThree(
    versions,
    (files) => new Map([...files].filter(([path]) => isMergedFile(path))),
  );
  const merge = mergeUnattended(plans, { now: new Date(), reservedIds });
  for (const path of [...versions.ours.keys(), ...versions.theirs.keys()]) {
    const text = !isMergedFile(path) && prevailing(mapThree(versions, (files) => files.get(path)));
    if (text) merge.files.set(path, text);
  }
  for (const clash of merge.clashes) {
    const text = conflictText(clash);
    const name = `${clash.subject.replace(/^.*\/|\..*/g, "")}-${(await sha256(text)).slice(0, 8)}`;
    merge.files.set(`${CONFLICTS_FOLDER}/${name}.md`, text);
  }
  return merge;
}

/** The commits that lead from theirs to the merge: one for each of ours that still changes anything. */
export async function replay(
  unsent: readonly PastCommit[],
  versions: Three<Snapshot>,
  filesAt: (commit: string) => Promise<Snapshot>,
): Promise<UnattendedMerge & { commits: NewCommit[] }> {
  const whole = await mergeCopies(versions);
  // With these out of reach, each step gives a renumbered item the ID that it has in the end.
  const reservedIds = [...planOf(versions.ours).usedIds()];
  const steps = unsent.slice(-MOST_COMMITS);
  const commits: NewCommit[] = [];
  let before = versions.theirs;
  for (const step of steps) {
    const after = step === steps.at(-1) ? whole.files : (await mergeCopies(
      { ...versions, ours: await filesAt(step.id) },
      reservedIds,
    )).files;
    const earlier = step === steps[0] ? unsent.slice(0, -MOST_COMMITS) : [];
    const message = [step, ...earlier].map(({ message }) => message).join("\n\n")
      .replace(/\b[A-Z]\d+\b/g, (id) => whole.renames.get(id) ?? id);
    const files = changesBetween(before, after);
    if (files.length > 0) commits.push({ message, author: step.author, files });
    before = after;
  }
  return { ...whole, commits };
}

/** The two versions in a file that `conflictText` wrote. One is empty if its lines are gone. */
export function readConflict(text: string): Pick<Clash, "kept" | "setAside"> {
  const [, kept = "", setAside = ""] = text.split(/^## .*/m).map((part) =>
    Array.from(part.matchAll(/^ {4}(.*)/gm), ([, line]) => line).join("\n")
  );
  return { kept, setAside };
}

function conflictText({ subject, path, kept, setAside }: Clash): string {
  const quoted = (text: string) =>
    text.trim() === "" ? "Nothing: the lines are gone." : text.trimEnd().replace(/^/gm, "    ");
  return [
    `# ${subject}`,
    `Two edits to ${path} conflict. Put into the plan what should stay, then delete this file.`,
    "## In the plan",
    quoted(kept),
    "## Set aside",
    `${quoted(setAside)}\n`,
  ].join("\n\n");
}
