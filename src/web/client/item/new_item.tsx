/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { useState } from "preact/hooks";
import { ITEM_STATUSES, PRIORITY_ICONS } from "../../../plan/format/vocabulary.ts";
import type { Column } from "../../protocol.ts";
import { assignees, isAllProjects, project, projects, tags } from "../state/data.ts";
import { route } from "../state/route.ts";
import { writeTogether } from "../state/writes.ts";
import { Field, FormDialog, showDialog } from "../ui/dialog.tsx";
import { capitalized, priorityName } from "../ui/format.ts";
import { ChipList, Suggestions } from "./inputs.tsx";

export function createItem(column: Column = "todo"): void {
  showDialog(<NewItem column={column} />);
}

function NewItem({ column }: { column: Column }) {
  // It starts with what the board is filtered by, so that it shows there.
  const { tags: filter, assignee, priority: filtered } = route.peek();
  const [chosenTags, setTags] = useState(filter?.split(",") ?? []);
  const [priority, setPriority] = useState(filtered ?? "🟡");
  const [status, setStatus] = useState<string>(column);
  const save = ({ project: chosen = project.value?.id, ...values }: Record<string, string>) => {
    const filled = Object.fromEntries(Object.entries(values).filter(([, value]) => value));
    const isDone = status === "done";
    return writeTogether(async (apply) => {
      const added = await apply("add", {
        ...filled,
        title: values.title!,
        priority,
        tags: chosenTags,
        status: isDone ? undefined : status,
      });
      if (isDone) await apply("archive", { id: added.id });
      return added;
    }, { project: chosen });
  };
  return (
    <FormDialog title="New item" action="Create" kind="wide" onSubmit={save}>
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
        {isAllProjects.value && (
          <Field label="Project">
            <select name="project">
              {projects.value.filter(({ open }) => open !== undefined)
                .map(({ id, name }) => <option key={id} value={id}>{name}</option>)}
            </select>
          </Field>
        )}
        <Field label="Status">
          <select value={status} onChange={(event) => setStatus(event.currentTarget.value)}>
            {[...ITEM_STATUSES, "done"].map((name) => (
              <option key={name} value={name}>{capitalized(name)}</option>
            ))}
          </select>
        </Field>
        <Field label="Priority">
          <select
            name="priority"
            value={priority}
            onChange={(event) => setPriority(event.currentTarget.value)}
          >
            {PRIORITY_ICONS.map((icon) => (
              <option key={icon} value={icon}>{priorityName(icon)}</option>
            ))}
          </select>
        </Field>
        {priority === "🔵" && (
          <Field label="ID">
            <input name="id" required placeholder="T1" autocomplete="off" />
          </Field>
        )}
        <Field label="Assignee">
          <input name="assignee" list="new-assignees" defaultValue={assignee} autocomplete="off" />
          <Suggestions id="new-assignees" options={assignees.value.map((name) => [name])} />
        </Field>
        <Field label="Due">
          <input name="due" type="date" />
        </Field>
      </div>
      <div class="field">
        <span>Tags</span>
        <ChipList
          noun="tag"
          values={chosenTags}
          options={tags.value.map(({ name }) => [name])}
          onChange={(change) => setTags(change)}
        />
      </div>
    </FormDialog>
  );
}
