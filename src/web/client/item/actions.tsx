/** What can be done to an item, from any page. */
import { Check, Link2, Trash2, Waypoints } from "lucide-preact";
import { capitalized, someOf } from "../../../base/words.ts";
import { type Column, columnOf, COLUMNS } from "../../protocol.ts";
import { call } from "../state/api.ts";
import { cardsByKey, type ItemName, keyOf, type PlacedItem, showItem } from "../state/data.ts";
import { refresh } from "../state/live.ts";
import { notify, notifyOfChange } from "../state/notices.ts";
import { hrefOf } from "../state/route.ts";
import { type ItemPosition, write, writeTogether } from "../state/writes.ts";
import { FormDialog, InputField, showDialog } from "../ui/dialog.tsx";
import { priorityName } from "../ui/format.ts";
import { StatusIcon } from "../ui/marks.tsx";
import { type MenuEntry, showMenu } from "../ui/menu.tsx";
import { finishItem, retirementCheck } from "./finishing.tsx";

/** Done means archived, so moving in and out of it are operations of their own. */
export async function moveItem(
  item: PlacedItem,
  to: Column,
  place: ItemPosition = {},
): Promise<void> {
  const { id, project, column: from } = item;
  if (from === to && !place.position) return;
  const joined = place.priority ? `, to priority ${priorityName(place.priority)}` : "";
  const message = `Moved ${id} ${from === to ? "within" : "to"} ${capitalized(to)}${joined}`;
  const options = { project, message };
  if (to === "done") return await finishItem(item);
  const { item: before } = await showItem(item);
  // A claim keeps an item in Doing, whatever its status.
  const isReleased = to === "todo" && from !== to && before?.open && before.claimed !== undefined;
  await writeTogether(async (apply) => {
    if (!before?.open) await apply("reopen", { id, status: to });
    if (isReleased) await apply("release", { id });
    return await apply("update", { id, status: from === to ? undefined : to, ...place });
  }, options);
  const { item: after } = await showItem(item);
  if (!after || columnOf(after.state) === to) return;
  notifyOfChange({
    message: `${id} stays in ${capitalized(columnOf(after.state))}`,
    warnings: [`It ${after.why}.`],
  });
}

export function confirmRemoval({ id, project }: ItemName): void {
  const check = retirementCheck({ id, project });
  showDialog(
    <FormDialog
      title={`Remove ${id}?`}
      action="Remove"
      isDestructive
      onSubmit={async ({ note }) => {
        await check();
        await write("remove", { id, note }, { project, message: `Removed ${id}` });
      }}
    >
      <p class="muted">It leaves the board, and stays in the archive as dropped.</p>
      <InputField label="Why (optional)" name="note" />
    </FormDialog>,
  );
}

/** A parent is accepted with its parts. */
export async function acceptSuggestions(project: string, [id, ...ids]: string[]): Promise<void> {
  const { accepted, warnings } = await call("work approve", { id: id!, ids, dryRun: false }, {
    project,
  });
  refresh(["plan"]);
  notifyOfChange({ message: `Accepted ${someOf(accepted.map(({ id }) => id), 5)}`, warnings });
}

export function statusEntries(item: PlacedItem): MenuEntry[] {
  const accept = {
    label: "Accept",
    icon: <Check />,
    run: () => acceptSuggestions(item.project, [item.id]),
  };
  const columns = COLUMNS.map((column) => ({
    label: capitalized(column),
    icon: <StatusIcon status={column} />,
    isChosen: column === item.column,
    run: () => moveItem(item, column),
  }));
  const isSuggested = cardsByKey.peek().get(keyOf(item))?.state === "suggested";
  return isSuggested ? [accept, "", ...columns] : columns;
}

export async function showItemMenu(anchor: HTMLElement, item: PlacedItem): Promise<void> {
  const { id, project } = item;
  const { views } = await call("view list", {}, { project });
  const others = views.filter(({ nodes }) => !nodes.some((node) => node.id === id));
  const copyLink = async () => {
    await navigator.clipboard.writeText(
      location.origin + hrefOf({ page: "board", project, item: id }),
    );
    notify({ message: `Copied the link to ${id}` });
  };
  showMenu(anchor, [
    ...statusEntries(item),
    ...others.length > 0 ? ["Add to view"] : [],
    ...others.map(({ name }) => ({
      label: name,
      icon: <Waypoints />,
      run: () => write("view update", { name, items: [id] }, { project }),
    })),
    "",
    { label: "Copy link", icon: <Link2 />, run: copyLink },
    ...item.column === "done"
      ? []
      : [{ label: "Remove…", icon: <Trash2 />, run: () => confirmRemoval(item) }],
  ]);
}
