/** The one list of what needs a person, which every view shows. */
import { join } from "pathe";
import { plural } from "../../base/words.ts";
import { findRepository, sharedFolder } from "../../git/repository.ts";
import { host } from "../../host/mod.ts";
import type { Item } from "../../plan/item/item.ts";
import { DOUBTS, readLanding, type Waiting } from "../../plan/item/landing.ts";
import { type Reading, stateOfId } from "../../plan/query/readiness.ts";
import { type Stuck, type StuckItem, stuckItems } from "../../plan/query/stuck.ts";
import type { Folders } from "../../store/plan/location.ts";
import { type Need, NEED_KINDS } from "./need.ts";

/** `stuck` is for a caller that has it already. */
export async function needsYou(
  reading: Reading,
  folders: Folders,
  stuck: Stuck = stuckItems(reading),
): Promise<Need[]> {
  const { codeRoot, store } = folders;
  let needs = [
    ...stuck.blocked.map(blockNeed),
    ...stuck.unlanded.map(landingNeed),
    ...suggestionNeeds(stuck.suggested, reading),
  ];
  const repository = host.stat(codeRoot) && findRepository(codeRoot);
  if (repository && store.trunk && mayBeParkedElsewhere(reading)) {
    const { glanceElsewhere } = await import("../machines/look_elsewhere.ts");
    await glanceElsewhere(folders);
  }
  // Where no runner ever ran, none of its code is loaded.
  if (repository && host.stat(join(sharedFolder(repository), "work"))) {
    const { withRunnerNeeds } = await import("./runner_needs.ts");
    needs = await withRunnerNeeds(needs, { repository, plan: reading.plan, folders });
  }
  return needs.sort((a, b) => NEED_KINDS.indexOf(a.kind) - NEED_KINDS.indexOf(b.kind))
    .map((need) => need.id ? { ...need, state: stateOfId(reading, need.id).state } : need);
}

/** Work that another machine has parked shows in the plan only as an item in review. */
function mayBeParkedElsewhere({ plan }: Reading): boolean {
  return [...plan.items.values()].some((item) => item.status === "review" && !readLanding(item));
}

function blockNeed({ id, title, reason = "no note says why", isQuestion }: StuckItem): Need {
  const command = `stepwell answer ${id} "…" -y`;
  return { kind: isQuestion ? "question" : "blocked", id, title, reason, command };
}

function landingNeed({ item: { id, title }, landing: { doubt, branch } }: Waiting): Need {
  const need = { kind: "unlanded", id, title, otherwise: `stepwell release ${id} -y` } as const;
  const fact = `its code is ${DOUBTS[doubt!]}`;
  if (doubt === "held") return { ...need, reason: fact, command: "stepwell team sync --verify -y" };
  if (doubt === "reverted") {
    return { ...need, reason: fact, command: need.otherwise, otherwise: undefined };
  }
  const next = doubt === "gone" ? `push ${branch}` : `get ${branch} merged`;
  const reason = `${fact}; ${next}, or finish it on the trunk if it is there`;
  return { ...need, reason, command: `stepwell done ${id} --force -y` };
}

/** One for each suggestion with all its parts, and one for the new parts of an accepted item. */
function suggestionNeeds(suggested: readonly Item[], { plan, readiness }: Reading): Need[] {
  const groups = new Map<string, { tops: string[]; count: number }>();
  for (const item of suggested) {
    const line = [item, ...readiness.dependencies.ancestorsOf(item.id)];
    const top = line.findLast(({ status }) => status === "suggested")!;
    const parent = line[line.indexOf(top) + 1];
    const { id } = parent ?? top;
    if (!groups.has(id)) groups.set(id, { tops: [], count: 0 });
    const group = groups.get(id)!;
    if (top === item) group.tops.push(item.id);
    if (item.id !== id) group.count++;
  }
  return Array.from(groups, ([id, { tops, count }]) => {
    const item = plan.items.get(id)!;
    const parts = plural(count, "part");
    const whole = count > 0 ? `it is suggested, with ${parts}` : "it is suggested";
    const named = tops.join(" ") || id;
    return {
      kind: "suggestion",
      id,
      title: item.title,
      reason: item.status === "suggested" ? whole : `it has ${plural(count, "suggested part")}`,
      command: `stepwell work approve ${named} -y`,
      otherwise: `stepwell remove ${named} -y`,
      see: count > 0 ? `stepwell backlog --parent ${id}` : `stepwell show ${id}`,
    };
  });
}
