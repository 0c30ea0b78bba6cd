/** @jsxRuntime automatic */
/** @jsxImportSource preact */
/** What can be done to an item, from any page. */
import { Link2, Trash2, Waypoints } from "lucide-preact";
import { StepwellError } from "../../../base/error.ts";
import { type Column, COLUMNS, type Damage } from "../../protocol.ts";
import { call, hasCode, request } from "../state/api.ts";
import { cardsByKey, type ItemName, keyOf, showItem } from "../state/data.ts";
import { notify } from "../state/notices.ts";
import { hrefOf } from "../state/route.ts";
import { write, writeTogether } from "../state/writes.ts";
import { Problem } from "../ui/controls.tsx";
import { Field, FormDialog, showDialog } from "../ui/dialog.tsx";
import { capitalized, priorityName } from "../ui/format.ts";
import { StatusIcon } from "../ui/marks.tsx";
import { type MenuEntry, showMenu } from "../ui/menu.tsx";
import { otherItem } from "./drafts.ts";
import type { Place } from "./place.ts";

/** The reason to finish without a passing check. */
type Waiver = { unverified?: string };

type PlacedItem = ItemName & { column: Column };

/** Done means archived, so moving in and out of it are operations of their own. */
export async function moveItem(item: PlacedItem, to: Column, place: Place = {}): Promise<void> {
  const { id, project, column: from } = item;
  if (from === to && !place.position) return;
  const joined = place.priority ? `, to priority ${priorityName(place.priority)}` : "";
  const message = `Moved ${id} ${from === to ? "within" : "to"} ${capitalized(to)}${joined}`;
  const options = { project, message };
  if (to === "done") {
    const check = retirementCheck(item);
    await finish(async (proof) => {
      await check();
      return write("archive", { id, ...proof }, options);
    });
  } else if (from === "done") {
    await writeTogether(async (apply) => {
      const reopened = await apply("reopen", { id, status: to });
      return place.position ? await apply("update", { id, ...place }) : reopened;
    }, options);
  } else await write("update", { id, status: from === to ? undefined : to, ...place }, options);
}

/** Makes a write that calls work done. If a check has not passed, it asks for a reason. */
export async function finish(save: (proof: Waiver) => Promise<unknown>): Promise<void> {
  try {
    await save({});
  } catch (error) {
    if (!hasCode(error, "NOT_PROVEN")) throw error;
    showDialog(<Unproven refusal={error} save={save} />);
  }
}

function Unproven(
  { refusal, save }: { refusal: StepwellError; save(proof: Waiver): Promise<unknown> },
) {
  return (
    <FormDialog title="Not proven yet" action="Finish unverified" onSubmit={save}>
      <Problem error={refusal} />
      <Field label="Reason, which the archive keeps">
        <input name="unverified" required pattern=".*\S.*" autocomplete="off" />
      </Field>
    </FormDialog>
  );
}

/** Gives a last look before an item leaves the board: a dialog may have been open for long. */
function retirementCheck(name: ItemName): () => Promise<void> {
  const seen = cardsByKey.peek().get(keyOf(name));
  return async () => {
    const { project, id } = name;
    const [{ item }, damage] = await Promise.all([
      showItem(name),
      request<Damage[]>("damage", { project }),
    ]);
    if (item && seen && item.title !== seen.title && !(seen.text && item.text === seen.text)) {
      throw otherItem(item);
    }
    const stray = damage.find(({ within }) => within === id);
    if (!stray) return;
    throw new StepwellError(
      "HOLDS_OTHER_ITEM",
      `${id} would take another item’s text into the archive`,
      {
        hint: `Mend line ${stray.line} of ${stray.file} first: ${stray.message}.`,
      },
    );
  };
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
      <Field label="Why (optional)">
        <input name="note" autocomplete="off" />
      </Field>
    </FormDialog>,
  );
}

export function statusEntries(item: PlacedItem): MenuEntry[] {
  return COLUMNS.map((column) => ({
    label: capitalized(column),
    icon: <StatusIcon status={column} />,
    isChosen: column === item.column,
    run: () => moveItem(item, column),
  }));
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
