/** Works out what undoing one change comes to, or why it cannot be undone. */
import { Draft } from "../../markdown/draft.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { editsBetween } from "../../markdown/rebase.ts";
import { BACKLOG, isPlanFile, PROGRESS } from "../format/paths.ts";
import { WORDS } from "../format/vocabulary.ts";
import { localeOf } from "../house_style.ts";
import type { Section } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import { phaseOfStep } from "../progress/progress.ts";
import { bracketedIds } from "../progress/steps.ts";
import { validate } from "../validate/validate.ts";
import { reapplyChange, reversed } from "./reapply_change.ts";

/** The project as it is now. */
interface Present {
  plan: Plan;
  read(path: string): string | undefined;
  /** Whether the file has been written since the change was made. */
  isNewer(path: string): boolean;
}

type Undone =
  | { changes: FileChange[]; plan: Plan; obstacle?: undefined }
  | { obstacle: string };

export function undoChange(made: readonly FileChange[], present: Present): Undone {
  let changes: FileChange[] = [];
  for (const file of made) {
    const { change, obstacle } = reapplyChange(reversed(file), present.read(file.path));
    if (!change) return { obstacle };
    if (change.before !== change.after) changes.push(change);
  }
  if (changes.length === 0) {
    return { obstacle: "the files no longer hold it, as after a git checkout" };
  }
  const restored = made.find(({ path }) => path === BACKLOG)?.before;
  changes = changes.map((change) =>
    change.path === BACKLOG && change.after !== restored
      ? withPlaceholdersInStep(change, present.plan)
      : change
  );
  const plan = present.plan.with(changes.filter(({ path }) => isPlanFile(path)));
  const obstacle = danglingWork(made, { present, result: plan });
  return obstacle ? { obstacle } : { changes, plan };
}

/** Later items may have filled the section that the change found empty, or left it since. */
function withPlaceholdersInStep(change: FileChange, plan: Plan): FileChange {
  if (change.before === undefined || change.after === undefined) return change;
  const result = plan.with([change]);
  const occupied = ({ backlog }: Plan) =>
    new Set(backlog.items.filter(({ open }) => open).map(({ section }) => section?.heading.text));
  const [was, is] = [occupied(plan), occupied(result)];
  const hadPlaceholder = ({ heading }: Section) =>
    plan.backlog.sections.some((old) => old.heading.text === heading.text && old.placeholders[0]);
  const draft = new Draft(result.file(BACKLOG));
  for (const section of result.backlog.sections) {
    const { heading, placeholders } = section;
    if (is.has(heading.text)) {
      if (!hadPlaceholder(section)) placeholders.forEach(({ block }) => draft.cut(block));
    } else if (was.has(heading.text) && placeholders.length === 0) {
      const text = WORDS.placeholder[localeOf(plan, BACKLOG)];
      draft.insertParagraph(draft.indexOf(heading) + 1, [text]);
    }
  }
  const after = draft.text;
  return after === change.after
    ? change
    : { ...change, after, edits: editsBetween(change.before, after) };
}

/** What has been built on the change since, and would be left without it. */
function danglingWork(
  made: readonly FileChange[],
  { present, result }: { present: Present; result: Plan },
): string | undefined {
  const planChanges = made.filter(({ path }) => isPlanFile(path));
  const isChanged = (path: string) => planChanges.some((change) => change.path === path);
  const isLater = (path: string) => {
    const change = planChanges.find((change) => change.path === path);
    return change ? change.after !== present.read(path) : present.isNewer(path);
  };
  if (planChanges.length === 0 || ![...present.plan.files.keys()].some(isLater)) return undefined;

  // An undo rightly brings back what was wrong before the change, as when it undoes a repair.
  const former = present.plan.with(planChanges.map(reversed));
  const isPast = (path: string) => isChanged(path) || !isLater(path);
  const excused = new Set(
    [...looseEnds(present.plan), ...looseEnds(former).filter(({ file }) => isPast(file))]
      .map(({ key }) => key),
  );
  const end = looseEnds(result).find(({ key }) => !excused.has(key));
  return end && `later work builds on it, and without it ${end.message}`;
}

interface LooseEnd {
  /** The same for the same fault, on whichever line. */
  key: string;
  file: string;
  message: string;
}

function looseEnds(plan: Plan): LooseEnd[] {
  const { findings, warnings } = validate(plan);
  const ends = [...findings, ...warnings.filter(({ code }) => code === "ID_REUSED")]
    .map(({ code, subject, file, message }) => ({ key: `${code} ${subject}`, file, message }));
  const add = (file: string, message: string) => ends.push({ key: message, file, message });
  const addLinks = (file: string, from: string, ids: readonly (string | undefined)[]) => {
    for (const id of ids) {
      if (id && !plan.knows(id)) add(file, `${from} names ${id}, which is no item`);
    }
  };

  for (const { path, backlog } of plan.itemFiles) {
    for (const { id, dependsOn, parent } of backlog.items) {
      addLinks(path, id, [...dependsOn, parent]);
    }
  }
  const archiveOfPhase = new Map(
    plan.phaseArchives.flatMap(({ path, progress }) =>
      progress.phases.flatMap(({ number }) => number === undefined ? [] : [[number, path] as const])
    ),
  );
  for (const { step, name, status } of plan.progress.rows) {
    addLinks(PROGRESS, `step ${step}`, bracketedIds(name));
    const archive = status !== "✅" && archiveOfPhase.get(phaseOfStep(step) ?? "");
    if (archive) add(archive, `step ${step} is open in a phase that is finished`);
  }
  return ends;
}
