/** Plans the import of all of a source's projects, as one write. */
import { basename } from "pathe";
import { quote, StepwellError, usageError } from "../../base/error.ts";
import { IdPool } from "../../plan/edit/id_pool.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { BACKLOG, PROGRESS } from "../../plan/format/paths.ts";
import { starterFiles } from "../../plan/format/templates.ts";
import { fold, type Locale, PRIORITIES, type PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { Plan } from "../../plan/plan.ts";
import { TAG_LIST, VIEW_LIST } from "../../store/lists/plan_lists.ts";
import { readPlan } from "../../store/plan/load.ts";
import type { Siblings } from "../../store/plan/siblings.ts";
import type { Source } from "../detect.ts";
import { groupNotes, type Note, NOTE_KINDS, warnInto } from "../model/notes.ts";
import {
  isClosed,
  isListTool,
  singleLine,
  type SourceProject,
  type Tool,
} from "../model/source.ts";
import { doubtfulImport, isDoubt } from "./doubts.ts";
import { recognise, type Recognition } from "./earlier_imports.ts";
import { keepAbout, lacksAbout, withTags, withViews } from "./import_extras.ts";
import { describeCounts, type ImportFacts } from "./import_facts.ts";
import { type ImportedItem, importProject } from "./import_project.ts";

interface ImportOptions {
  planRoot: string;
  /** Takes only this one of the source's projects. */
  project?: string;
  /** Tells the source from earlier imports. */
  name?: string;
  locale?: Locale;
  /** Set for a write whose doubts nobody has seen or waived. */
  refusesDoubts: boolean;
}

/** A planner, and the files that it needs in a folder which has no plan yet. */
interface PlannedImport {
  startWith: Record<string, string>;
  prepare?(plan: Plan): Record<string, string>;
  planner(
    revision: Revision,
    siblings: Siblings,
  ): { facts: ImportFacts; summary: string; outcomes: string[]; subjects: string[] };
}

export function importSource(
  source: Extract<Source, { kind: Tool }>,
  { planRoot, project, name, locale, refusesDoubts }: ImportOptions,
): PlannedImport {
  const projects = choose(source.projects, project);
  if (name && projects.length > 1 && source.kind !== "roadmap-skill") {
    throw usageError(
      `the source has ${projects.length} projects, and a name stands for one`,
      "Choose one with --project, or leave out the name.",
    );
  }
  const isNamed = projects.length === 1 && !isListTool(source.kind) && source.kind !== "ralph";
  const ownName = isNamed ? projects[0]!.name : undefined;
  const startWith = starterFiles({
    locale,
    name: singleLine(ownName ?? basename(planRoot)) || "project",
    adopted: true,
    hasHints: true,
  });
  const offered = source.projects.map(({ id, name }) => ({ id, name }));
  const inPlace = projects.find((project) => project.inPlace)?.inPlace;
  const prepare = inPlace
    ? (plan: Plan) => convertedFiles(plan, inPlace, startWith)
    : hasOnlyForeignFiles(planRoot, projects)
    ? (plan: Plan) => lackingIn(plan, startWith)
    : undefined;
  const planner = (revision: Revision, siblings: Siblings) => {
    const ids = new IdPool({
      used: () => new Set([...revision.plan.usedIds(), ...siblings.reservedIds()]),
      isNamed: (id) => revision.plan.names(id),
    });
    const nextId = (priority: PriorityIcon) => ids.next(PRIORITIES[priority].series!);
    refuseForeignBacklog(revision.plan, projects);
    const notes = [...source.notes ?? []];
    const { doubts, ...imported } = importAll(revision, projects, {
      planRoot,
      name,
      nextId,
      notes,
    });
    if (doubts.length > 0 && refusesDoubts) {
      const list = projects.find(({ notes }) => notes.includes(doubts[0]!));
      throw doubtfulImport(doubts, list?.tool === "checklist" ? list.name : undefined);
    }
    const { messages, groups } = groupNotes(notes);
    for (const message of [...messages, ...revision.warnings.splice(0)]) {
      revision.warnings.push(message);
    }
    const facts = {
      source: source.kind,
      ...imported,
      ...offered.length > 1 && { projects: offered },
      ...groups.length > 0 && { noteGroups: groups },
      ...doubts.length > 0 && { isDoubtful: true as const },
    };
    return {
      facts,
      summary: `import from ${source.kind}`,
      outcomes: [`Imported from ${source.kind}: ${describeCounts(facts.counts)}`],
      subjects: facts.items.map(({ id }) => id),
    };
  };
  return { planner, startWith, prepare };
}

/** Several projects in one plan are told apart by a tag. */
function choose(projects: SourceProject[], wanted: string | undefined): SourceProject[] {
  const chosen = projects.filter(({ id, name = "" }) =>
    !wanted || id === wanted || fold(name) === fold(wanted)
  );
  if (wanted && chosen.length === 0) {
    const names = projects.flatMap(({ id, name = id }) => name ? quote(name) : []).join(", ");
    throw new StepwellError("UNKNOWN_PROJECT", `the source has no project ${quote(wanted)}`, {
      hint: names ? `It has ${names}.` : "Leave the project out.",
    });
  }
  const distinct = [...new Map(chosen.map((project) => [project.id ?? project, project])).values()];
  if (distinct.length <= 1) return distinct;
  return distinct.map((project) => {
    const tag = project.name ?? project.id ?? [];
    const items = project.items.map((item) => ({ ...item, tags: item.tags.concat(tag) }));
    return { ...project, items };
  });
}

function importAll(
  revision: Revision,
  projects: readonly SourceProject[],
  { planRoot, name, nextId, notes }: {
    planRoot: string;
    name?: string;
    notes: Note[];
    nextId(priority: PriorityIcon): string;
  },
): Omit<ImportFacts, "source"> & { doubts: Note[] } {
  const warn = warnInto(notes);
  const before = { tags: TAG_LIST.read(planRoot), views: VIEW_LIST.read(planRoot) };
  let { tags, views } = before;
  let items: ImportedItem[] = [];
  let skipped = 0;
  const seenBefore = new Set<Note>();
  if (projects.length > 1) {
    warn(
      "source",
      `${projects.length} projects go into this plan, each with a tag; --project takes only one`,
    );
  }
  for (const project of projects) {
    const recognition = recognise(revision.plan, project, name);
    const { isNew, known } = recognition;
    skipped += known.size;
    for (const note of notesOn(project, recognition)) notes.push(note);
    // A script that imports again is not stopped by lines that an earlier run has left out too.
    if (!isNew && !lacksAbout(revision, project)) {
      for (const note of project.notes) if (note.id === undefined) seenBefore.add(note);
    }
    keepAbout(revision, project, { isNew, warn });
    // Tags and views that were deleted or renamed since must not come back.
    if (!isNew && known.size === project.items.length) continue;
    const imported = importProject(revision, project, { ...recognition, nextId, notes });
    items = items.concat(imported.items);
    tags = withTags(tags, project, warn);
    const isFirst = isNew && project.items.length > 0;
    views = withViews(views, project, { imported, isNew: isFirst, warn });
  }
  const count = (state: string) => items.filter((item) => item.state === state).length;
  const [done, dropped] = [count("done"), count("dropped")];
  const counts = {
    open: items.length - done - dropped,
    done,
    dropped,
    skipped,
    tags: tags.length - before.tags.length,
    views: views.length - before.views.length,
  };
  if (counts.tags > 0) revision.include(TAG_LIST.change(planRoot, tags));
  if (counts.views > 0) revision.include(VIEW_LIST.change(planRoot, views));
  const doubts = notes.filter((note) => items.length > 0 && isDoubt(note) && !seenBefore.has(note));
  return { counts, items, doubts };
}

/** A later run repeats only the losses that are about no task in particular. */
function notesOn(project: SourceProject, { isNew, known, notes }: Recognition): Note[] {
  const knownIds = new Set([...known.keys()].map(({ id }) => id));
  return project.notes
    .filter(({ id, kind }) =>
      id === undefined ? isNew || NOTE_KINDS[kind].isLoss : !knownIds.has(id)
    )
    .concat(notes);
}

/** The files that a plan lacks, and its `BACKLOG.md` without the tasks that become items. */
function convertedFiles(
  plan: Plan,
  { before, after }: NonNullable<SourceProject["inPlace"]>,
  starter: Record<string, string>,
): Record<string, string> {
  if (plan.file(BACKLOG).text !== before) {
    throw new StepwellError("FILE_CHANGED", `${BACKLOG} was changed while it was being read`, {
      hint: "Nothing was written. Run the import again.",
    });
  }
  return { ...lackingIn(plan, starter), [BACKLOG]: after };
}

function lackingIn(plan: Plan, starter: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(starter).filter(([path]) => !plan.files.has(path)));
}

/** Files that only have the names of a plan's are no sign of a plan that has lost the others. */
function hasOnlyForeignFiles(planRoot: string, projects: readonly SourceProject[]): boolean {
  const plan = readPlan(planRoot, { lenient: true });
  const isForeign = (path: string) =>
    path === BACKLOG ? plan.backlog.isForeign : path === PROGRESS &&
      (projects.some(({ name }) => name === path) || plan.file(path).progress.phases.length === 0);
  return plan.files.size > 0 && [...plan.files.keys()].every(isForeign);
}

/** Finished tasks need the Done Index, which such a file gets when it is converted. */
function refuseForeignBacklog({ backlog }: Plan, projects: readonly SourceProject[]): void {
  if (backlog.indexHeading || backlog.looseTasks.length === 0) return;
  if (!projects.some(({ items }) => items.some(({ state }) => isClosed(state)))) return;
  const message = `${BACKLOG} is still a checklist, with no Done Index`;
  throw new StepwellError("MISSING_HEADING", message, {
    hint: `Nothing was written. Convert it first, with \`stepwell import ${BACKLOG}\`.`,
  });
}
