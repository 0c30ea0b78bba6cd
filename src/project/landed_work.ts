/** Where in the code the work of a finished item is to be found. */
import { changesBetween } from "../git/commits.ts";
import { findCommits } from "../git/history.ts";
import { findRepository } from "../git/repository.ts";
import { isPlanFile } from "../plan/format/paths.ts";
import { closedIds } from "../plan/item/closing_words.ts";
import type { DoneNote } from "./briefing.ts";

/** Adds each item's commit and its first files, where the plan or a `Closes` in `tip`'s history tells. */
export async function withCommits(
  notes: readonly DoneNote[],
  { codeRoot, tip = "HEAD", mostFiles }: { codeRoot: string; tip?: string; mostFiles: number },
): Promise<DoneNote[]> {
  const repository = findRepository(codeRoot);
  if (!repository) return [...notes];
  const { top, prefix } = repository;
  const found: DoneNote[] = [];
  for (const note of notes) {
    const query = note.commit
      ? { revisions: [note.commit], count: 1 }
      : { revisions: [tip], message: `(loses|ixes|esolves).*${note.id}([^0-9]|$)`, count: 1 };
    const [commit] = note.state !== "removed" ? await findCommits(top, query) : [];
    if (!commit?.parents[0] || !(note.commit || closedIds(commit.message).includes(note.id))) {
      found.push(note);
      continue;
    }
    const files = (await changesBetween(top, commit.parents[0], commit.id)).map(({ path }) => path)
      .filter((path) => !isPlanFile(prefix ? path.replace(`${prefix}/`, "") : path));
    found.push({
      ...note,
      commit: commit.id.slice(0, 7),
      files: files.slice(0, mostFiles),
      omittedFiles: Math.max(0, files.length - mostFiles) || undefined,
    });
  }
  return found;
}
