/** The plan as the board shows it, in one reading. */
import { VERSION } from "../../base/version.ts";
import { explainError } from "../../host/explain_error.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { fold, priorityRank } from "../../plan/format/vocabulary.ts";
import { type Item, tickedOf } from "../../plan/item/item.ts";
import { archivedTagReader, type Tag, tagsOf } from "../../plan/lists/tags.ts";
import { finishedItems } from "../../plan/query/board.ts";
import { checksWith, requiredChecks, stepNames } from "../../project/checks.ts";
import { readProject } from "../../project/read.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { TAG_LIST } from "../../store/lists/plan_lists.ts";
import { openFolders } from "../../store/open/folders.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type Board, type Card, columnOf, type Project, type Workspace } from "../protocol.ts";
import { readList, requireFolder } from "./projects.ts";

export async function readBoard(owner: Project): Promise<Board> {
  const { id: project, root } = requireFolder(owner);
  const folders = await openFolders(root);
  const { plan, readiness } = await readProject({ ...folders, now: () => new Date() });
  const definitions = TAG_LIST.read(folders.planRoot);
  // The Runs page tells of a pipeline that cannot be read.
  const required = await requiredChecks(folders.codeRoot).catch(() => []);

  const presentTags = archivedTagReader(definitions);
  const common = ({ id, title, priority, section, text, assignee, due }: Item) => (
    { project, id, title, priority, section: section?.title ?? "", text, assignee, due }
  );
  const open = Array.from(plan.items.values(), (item): Card => {
    const { state, holder, obstacle } = readiness.stateOf(item);
    return {
      ...common(item),
      state,
      column: columnOf(state),
      assignee: holder?.assignee ?? item.assignee,
      worktree: holder?.worktree,
      ticked: tickedOf(item),
      why: state === "waiting" || state === "deferred" ? obstacle?.text : undefined,
      defer: item.get("defer"),
      tags: item.tags,
      waitsFor: readiness.blockersOf(item.id),
      hasCheck: checksWith(item, required).length > 0 || undefined,
    };
  });
  const done = finishedItems(plan)
    .map((item): Card => ({
      ...common(item),
      state: "done",
      column: "done",
      tags: presentTags(item),
      waitsFor: [],
    }));
  const removed = Array.from(plan.archived.values(), ({ value }) => value)
    .filter(({ id, open }) => open && !plan.items.has(id))
    .map(({ id, title }) => ({ project, id, title, state: "removed" as const }));
  return {
    cards: open.concat(done),
    removed,
    tags: tagsOf(plan, definitions),
    steps: { [project]: await stepNames(folders.codeRoot) ?? [] },
    problems: [],
  };
}

/** Several projects on one board, the most urgent first. One that is broken is only named. */
export async function readBoards(projects: readonly Project[]): Promise<Board> {
  const boards = await Promise.all(
    projects.map((project) =>
      readBoard(project).catch((error): Board => (
        {
          cards: [],
          removed: [],
          tags: [],
          steps: {},
          problems: [`${project.name}: ${explainError(error).message}`],
        }
      ))
    ),
  );
  const rank = ({ column, priority }: Card) =>
    column === "done" ? priorityRank("unknown") + 1 : priorityRank(priority);
  const tags = new Map<string, Tag>();
  for (const tag of boards.flatMap(({ tags }) => tags)) {
    if (!tags.has(fold(tag.name))) tags.set(fold(tag.name), tag);
  }
  return {
    cards: boards.flatMap(({ cards }) => cards).sort((a, b) => rank(a) - rank(b)),
    removed: boards.flatMap(({ removed }) => removed),
    tags: [...tags.values()],
    steps: Object.assign({}, ...boards.map(({ steps }) => steps)),
    problems: boards.flatMap(({ problems }) => problems),
  };
}

export async function readWorkspace(
  projects: readonly Project[],
): Promise<Omit<Workspace, "mayRunCommands">> {
  const withCount = async (project: Project) => {
    // The board of that project tells what is wrong with it.
    const plan = await openFolders(project.root)
      .then(({ planRoot }) => loadPlan(planRoot, { only: [BACKLOG] })).catch(() => undefined);
    const hasJobs = WorkFolder.find(project.root)?.hasJobs() || undefined;
    return { ...project, open: plan?.items.size, hasJobs };
  };
  return {
    version: VERSION,
    projects: await Promise.all(projects.map(withCount)),
    problem: readList().problem,
  };
}
