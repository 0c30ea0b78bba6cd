import { useLayoutEffect, useState } from "preact/hooks";
import { quote, usageError } from "../../../base/error.ts";
import { ITEM_STATUSES, PRIORITY_ICONS, spelledId } from "../../../plan/format/vocabulary.ts";
import { fieldRow, type TrackingKey } from "../../../plan/item/field_table.ts";
import { readValue, splitList } from "../../../plan/item/fields.ts";
import type { Column } from "../../protocol.ts";
import { assignees, isAllProjects, keyOf, projects, tags } from "../state/data.ts";
import { attempt } from "../state/notices.ts";
import { projectId, route } from "../state/route.ts";
import { focusItem } from "../state/spotlight.ts";
import { chosenTags as filterTags } from "../state/tag_filter.ts";
import { type ItemChange, writeTogether } from "../state/writes.ts";
import {
  Field,
  FormDialog,
  InputField,
  keepField,
  keptFields,
  SelectField,
  showDialog,
} from "../ui/dialog.tsx";
import { priorityName, withName } from "../ui/format.ts";
import { typedFields } from "./description.ts";
import { finishItem } from "./finishing.tsx";
import { ChipList, Suggestions } from "./inputs.tsx";

/** Set in this tab while the dialog is open, so that a reload opens it again. */
const OPEN_KEY = "stepwell.new-item";

export function createItem(column: Column = "todo"): void {
  if (projectId.peek()) showDialog(<NewItem column={column} owner={projectId.peek()!} />);
}

export function resumeNewItem(): void {
  const [owner, column] = sessionStorage.getItem(OPEN_KEY)?.split(" ") ?? [];
  if (owner === projectId.peek()) createItem(column as Column);
}

function NewItem({ column, owner }: { column: Column; owner: string }) {
  const draft = `${owner}/new-item`;
  useLayoutEffect(() => {
    sessionStorage.setItem(OPEN_KEY, `${owner} ${column}`);
    return () => sessionStorage.removeItem(OPEN_KEY);
  }, []);
  // It starts with what the board is filtered by, so that it shows there.
  const start = { ...route.peek(), tags: filterTags.peek().join(), ...keptFields(draft) };
  const [chosenTags, setTags] = useState(splitList(start.tags));
  const [priority, setPriority] = useState(start.priority ?? "🟡");
  const [status, setStatus] = useState<string>(column);
  const changeTags = (changed: string[]) => {
    keepField(draft, "tags", changed.join());
    setTags(changed);
  };
  const save = async (
    { project = owner, title = "", id, text = "", ...values }: Record<string, string>,
  ) => {
    const isDone = status === "done";
    const fields = besideText(text, {
      status: isDone || status === "todo" ? "" : status,
      assignee: values.assignee,
      due: values.due,
      tags: chosenTags.join(),
    });
    let isRefused = false;
    const added = await writeTogether(async (apply) => {
      const added = await apply("add", {
        ...fields,
        title,
        priority,
        id: id && spelledId(id),
        text: text || undefined,
      });
      if (isDone) isRefused = await apply("done", { id: added.id }).then(() => false, () => true);
      return added;
    }, { project });
    focusItem(keyOf({ id: added.id, project }), { isNew: true });
    // What stands in the way is asked about, as for a card that is dropped on Done.
    if (isRefused) await attempt(() => finishItem({ id: added.id, project }));
  };
  const owners = projects.value.filter(({ open }) => open !== undefined)
    .map(({ id, name }) => [id, name] as const);
  return (
    <FormDialog draft={draft} title="New item" action="Create" kind="wide" onSubmit={save}>
      <input
        name="title"
        class="title-input"
        aria-label="Title"
        placeholder="Title"
        required
        autocomplete="off"
      />
      <textarea
        name="text"
        aria-label="Description"
        placeholder="Description, in Markdown"
        rows={5}
      />
      <div class="field-row">
        {isAllProjects.value && <SelectField label="Project" name="project" options={owners} />}
        <SelectField
          label="Status"
          options={[...ITEM_STATUSES, "done"].map(withName)}
          value={status}
          onChange={(event) => setStatus(event.currentTarget.value)}
        />
        <SelectField
          label="Priority"
          name="priority"
          options={PRIORITY_ICONS.map((icon) => [icon, priorityName(icon)])}
          value={priority}
          onChange={(event) => setPriority(event.currentTarget.value)}
        />
        {priority === "🔵" && <InputField label="ID" name="id" required placeholder="T1" />}
        <Field label="Assignee">
          <input
            name="assignee"
            list="new-assignees"
            defaultValue={start.assignee}
            autocomplete="off"
          />
          <Suggestions id="new-assignees" options={assignees.value.map((name) => [name])} />
        </Field>
        <InputField label="Due" name="due" type="date" />
      </div>
      <div class="field">
        <span>Tags</span>
        <ChipList
          noun="tag"
          values={chosenTags}
          options={tags.value.map(({ name }) => [name])}
          onChange={(change) => changeTags(change(chosenTags))}
        />
      </div>
    </FormDialog>
  );
}

/** The form's fields, such that none overwrites a line that was typed into the description. */
function besideText(text: string, form: Partial<Record<TrackingKey, string>>): ItemChange {
  const typed = typedFields(text);
  const filled = (Object.entries(form) as [TrackingKey, string][]).filter(([, value]) => value);
  return Object.fromEntries(filled.flatMap(([key, value]): [string, string | string[]][] => {
    const [written, { holds, labels }] = [typed[key], fieldRow(key)];
    if (!written) return [[key, value]];
    if (holds === "list") return [[key, splitList([...written, value].join())]];
    if (readValue(key, written) === value) return [];
    throw usageError(
      `the description says ${labels.en} ${quote(written[0])}, and the field below says ${
        quote(value)
      }`,
      "Keep one of the two.",
    );
  }));
}
