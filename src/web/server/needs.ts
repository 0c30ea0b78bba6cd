/** What needs a person, with what the page must know to settle it in place. */
import { suggestionsWith } from "../../plan/edit/suggestions.ts";
import { expectOf } from "../../plan/item/ending.ts";
import { readProject } from "../../project/read.ts";
import { needsYou } from "../../runner/attention/needs_you.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { openFolders } from "../../store/open/folders.ts";
import type { Project, ShownNeed } from "../protocol.ts";

export async function readNeeds({ root }: Project): Promise<ShownNeed[]> {
  const folders = await openFolders(root);
  const reading = await readProject({ ...folders, now: () => new Date() });
  const folder = WorkFolder.find(folders.codeRoot);
  const needs = await needsYou(reading, folders);
  const jobs = needs.length > 0 && folder?.jobsEverywhere() || [];
  return needs.map((need) => {
    if (!need.id) return need;
    if (need.kind !== "suggestion") {
      return {
        ...need,
        commit: jobs.find(({ id }) => id === need.id)?.head,
      };
    }
    const suggested = suggestionsWith(reading.plan, need.id).map((item) => ({
      id: item.id,
      title: item.title,
      criteria: item.criteria.map(({ text }) => text),
      expect: expectOf(item),
    }));
    return { ...need, suggested };
  });
}
