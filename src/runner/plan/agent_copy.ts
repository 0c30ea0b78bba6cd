/**
 * The plan as an agent has it. Its worktree gets a copy, which never lands. Its notes, its ticks
 * and its question are carried over to the real plan, and so are its new items, as suggestions.
 * All else that it did there is dropped. Outside a sandbox a shared plan has no copy, so there a
 * person must look if the item has come to ask for less.
 */
import { dirname, join } from "pathe";
import { quote, StepwellError } from "../../base/error.ts";
import { host } from "../../host/mod.ts";
import { sectionFor } from "../../landing/land.ts";
import { readStored } from "../../pipeline/layout.ts";
import { editCriteria } from "../../plan/edit/criteria.ts";
import { setField } from "../../plan/edit/item_fields.ts";
import { addNote } from "../../plan/edit/notes.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { markSuggested } from "../../plan/edit/suggestions.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { endingOf, expectOf } from "../../plan/item/ending.ts";
import { type Item, openQuestion, textsOf } from "../../plan/item/item.ts";
import { Plan } from "../../plan/plan.ts";
import { recordStarts } from "../../project/work_base.ts";
import { ensureLocalFolder, LOCAL_FOLDER } from "../../store/local_folder.ts";
import { readTexts } from "../../store/plan/load.ts";
import type { Task } from "../task/task.ts";
import { edit } from "./writes.ts";

interface Seed {
  version: 1;
  backlog: string;
}

export async function lendPlan(task: Task, plan: Plan): Promise<void> {
  const root = task.planCopy;
  removeLinks(task, plan);
  // So that `stepwell done --verify` there judges the work as the runner will.
  await recordStarts(task.root, [plan.items.get(task.job.id)!], task.job.base);
  const { folder } = task.run;
  for (const { path, text } of root ? plan.files.values() : []) {
    host.makeFolder(dirname(join(root!, path)));
    host.remove(join(root!, path));
    host.writeFile(join(root!, path), text);
  }
  const seed: Seed = { version: 1, backlog: plan.file(BACKLOG).text };
  folder.write(folder.fileOf(task.job.id, "seeds"), seed);
}

/** Does nothing if the agent was not given the plan. */
export async function collectPlan(task: Task): Promise<void> {
  const path = task.run.folder.fileOf(task.job.id, "seeds");
  const seed = readStored<Seed>(path);
  const copy = seed && readCopy(task);
  if (copy && copy.file(BACKLOG).text !== seed.backlog) {
    const plans = { given: new Plan([[BACKLOG, seed.backlog]]), copy };
    noteQuestion(task, plans);
    if (!task.planCopy) noteLosses(task, plans);
    else await carryOver(task, plans);
  }
  host.remove(path);
}

/** Writing through a link of the agent's could reach the real plan, or any other file. */
function removeLinks(task: Task, plan: Plan): void {
  const { worktree } = task;
  const [local, root] = [join(task.root, LOCAL_FOLDER), task.planCopy];
  worktree.removeLinksTo(local);
  removeLinksIn(local);
  if (!root) return;
  ensureLocalFolder(task.root);
  for (const { path } of plan.files.values()) worktree.removeLinksTo(join(root, path));
}

function removeLinksIn(folder: string): void {
  for (const { name, kind } of host.readFolder(folder)) {
    if (kind === "folder") removeLinksIn(join(folder, name));
    else if (kind !== "file") host.remove(join(folder, name));
  }
}

/** An agent that only blocks its item has said why in its latest note. */
function noteQuestion(task: Task, { given, copy }: { given: Plan; copy: Plan }): void {
  const { id, actor } = task.job;
  const item = copy.items.get(id);
  if (item?.status !== "blocked") return;
  const isNew = item.notes.length > (given.items.get(id)?.notes.length ?? 0);
  const note = openQuestion(item) ?? (isNew ? item.notes.at(-1) : undefined);
  // In the shared plan itself it may be a person who has blocked the item.
  if (!task.planCopy && note?.author !== actor) return;
  task.update({ isGivenUp: true, question: note?.text.trim() || undefined });
}

function noteLosses(task: Task, { given, copy }: { given: Plan; copy: Plan }): void {
  const [before, after] = [given.items.get(task.job.id), copy.items.get(task.job.id)];
  if (!before || !after) return;
  const left = new Set(after.criteria.map(({ text }) => text));
  const lost = before.criteria.find(({ text }) => !left.has(text));
  if (lost) task.update({ concern: `its criterion ${quote(lost.text)} was removed or reworded` });
  if (before.checks.some((name) => !after.checks.includes(name))) {
    task.update({ concern: "its Check was narrowed" });
  }
}

function readCopy(task: Task): Plan | undefined {
  try {
    return new Plan(readTexts(task.planCopy ?? task.run.caller.planRoot));
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    task.update({}, `its copy of the plan is unreadable: ${error.message}`);
    return undefined;
  }
}

async function carryOver(task: Task, { given, copy }: { given: Plan; copy: Plan }): Promise<void> {
  const { id } = task.job;
  const edited = [...given.items.values()].flatMap((before) => {
    const after = copy.items.get(before.id) ?? copy.archived.get(before.id)?.value;
    return after && after.written !== before.written ? { before, after } : [];
  });
  const rechecked = edited.find(({ before, after }) =>
    before.checks.join() !== after.checks.join()
  );
  if (rechecked) {
    const { id, checks } = rechecked.after;
    const wish = checks.length > 0
      ? `set the Check of ${id} to ${checks.join(", ")}`
      : `cleared the Check of ${id}`;
    task.update({ concern: `the agent ${wish}, which the plan has not taken over` });
  }
  const summary = { summary: `notes from the work on ${id}` };
  if (edited.length > 0) {
    await orWarn(
      task,
      edit(task, summary, (revision) => {
        for (const pair of edited) carryEdits(revision, pair, pair.before.id === id);
      }),
    );
  }
  const added = [...copy.items.values()].filter((item) => item.open && !given.knows(item.id));
  if (added.length === 0) return;
  await orWarn(
    task,
    edit(task, summary, (revision) => added.flatMap((item) => carryNew(revision, item) ?? []))
      .then((ids) => task.update({ addedItems: [...new Set([...task.job.addedItems, ...ids])] })),
    added.map(({ written }) => written).join("\n"),
  );
}

function carryEdits(
  revision: Revision,
  { before, after }: { before: Item; after: Item },
  isOwn: boolean,
): void {
  let [item] = revision.items.all(before.id);
  if (!item) return;
  const known = new Set([...before.notes, ...item.notes].map(({ text }) => text));
  // An agent that finishes the item in its copy says there what it did.
  const summary = !after.open && endingOf(after).note;
  for (const note of [...after.notes, ...summary ? [{ text: summary }] : []]) {
    if (known.has(note.text) || !note.text.trim()) continue;
    // Its question is put when the item is handed back, and only a person answers one.
    item = addNote(revision, item, { ...note, kind: undefined });
  }
  if (!isOwn) return;
  const metIn = ({ criteria }: Item) =>
    new Set(criteria.filter(({ done }) => done).map(({ text }) => text));
  const [was, is] = [metIn(before), metIn(after)];
  const numbers = (now: Set<string>, then: Set<string>) =>
    item.criteria.filter(({ text }) => now.has(text) && !then.has(text)).map(({ number }) =>
      String(number)
    );
  editCriteria(revision, item, { tick: numbers(is, was), untick: numbers(was, is) });
}

/** Gives its ID in the plan. One that was made up by hand may be taken by now. */
function carryNew(revision: Revision, item: Item): string | undefined {
  const { plan, items } = revision;
  const isKnown = [...plan.items.values(), plan.archived.get(item.id)?.value]
    .some((other) => other?.title === item.title);
  if (isKnown) return undefined;
  const id = plan.knows(item.id) ? revision.ids.next(item.id[0]!) : item.id;
  const [heading, ...body] = textsOf(item);
  items.put(sectionFor(revision, item), [heading!.replace(item.id, id), ...body]);
  if (expectOf(item) !== "proven") setField(revision, items.get(id), { key: "expect", value: "" });
  markSuggested(revision, items.get(id));
  items.requestStamp();
  return id;
}

/** What the plan refuses, such as a link to nowhere, must not cost the agent's code. */
async function orWarn(task: Task, write: Promise<unknown>, text = ""): Promise<void> {
  try {
    await write;
  } catch (error) {
    if (!(error instanceof StepwellError) || error.code.startsWith("LOCK")) throw error;
    task.update({}, `its changes to the plan were refused: ${error.message}`);
    task.log(text && `${text}\n`);
  }
}
