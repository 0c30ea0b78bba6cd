import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { findNamed } from "../../../plan/lists/names.ts";
import { type Tag, TAG_COLORS } from "../../../plan/lists/tags.ts";
import { LineInput } from "../item/inputs.tsx";
import { tags } from "../state/data.ts";
import { attempt, notify } from "../state/notices.ts";
import { firstNameOf, followTag } from "../state/tag_filter.ts";
import { write } from "../state/writes.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { counted } from "../ui/format.ts";
import { Dot } from "../ui/marks.tsx";

export function manageTags(): void {
  showDialog(<TagManager />);
}

function TagManager() {
  const add = async (form: HTMLFormElement) => {
    const name = String(new FormData(form).get("name"));
    const known = findNamed(tags.value, name);
    if (known) notify({ message: `The tag ${known.name} already exists` });
    else await write("tag add", { name });
    form.reset();
  };
  return (
    <Dialog title="Tags" kind="wide">
      <div class="dialog-body">
        <form
          class="row"
          onSubmit={(event) => {
            event.preventDefault();
            attempt(() => add(event.currentTarget));
          }}
        >
          <input
            class="grow"
            name="name"
            aria-label="New tag"
            placeholder="New tag"
            required
            autocomplete="off"
          />
          <button type="submit" class="button">Add</button>
        </form>
        <ul class="tag-rows">
          {tags.value.map((tag) => <TagRow key={firstNameOf(tag.name)} {...tag} />)}
        </ul>
      </div>
    </Dialog>
  );
}

function TagRow({ name, color, description, open, archived }: Tag) {
  const [asking, setAsking] = useState<"color" | "delete">();
  const ask = (what: typeof asking) => setAsking(asking === what ? undefined : what);
  return (
    <li>
      <div class="row">
        <button
          type="button"
          class="icon-button"
          aria-label={`Colour of ${name}`}
          onClick={() => ask("color")}
        >
          <Dot color={color} />
        </button>
        <LineInput
          label={`Name of ${name}`}
          value={name}
          onSave={(to) => {
            followTag(name, to);
            return write("tag rename", { name, to });
          }}
        />
        <LineInput
          label={`Description of ${name}`}
          placeholder="Description"
          value={description}
          onSave={(description) => write("tag update", { name, description })}
        />
        <span class="usage muted">{open} open, {archived} archived</span>
        <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => ask("delete")} />
      </div>
      {asking === "color" && (
        <div class="row follow-up">
          {TAG_COLORS.map((swatch) => (
            <button
              key={swatch}
              type="button"
              class="swatch"
              style={{ background: swatch }}
              aria-label={swatch}
              aria-pressed={swatch === color}
              onClick={() => attempt(() => write("tag update", { name, color: swatch }))}
            />
          ))}
        </div>
      )}
      {asking === "delete" && (
        <div class="row follow-up">
          <span class="grow">Delete it, and take it off {counted(open, "open item")}?</span>
          <Button onClick={() => ask(undefined)}>Keep</Button>
          <Button look="primary destructive" onClick={() => write("tag delete", { name })}>
            Delete
          </Button>
        </div>
      )}
    </li>
  );
}
