import { useState } from "preact/hooks";
import { StepwellError } from "../../../base/error.ts";
import type { CriterionView, ItemView } from "../../../plan/query/item_view.ts";
import type { ItemName } from "../state/data.ts";
import { attempt } from "../state/notices.ts";
import { editItem, write } from "../state/writes.ts";
import { Sentence } from "../ui/controls.tsx";
import { Checkbox, type CheckboxProps } from "../ui/dialog.tsx";
import { LineInput } from "./inputs.tsx";
import type { EditorProps } from "./text_editors.tsx";

export function Criteria({ name, item, isEditable }: EditorProps) {
  const { id, project } = name;
  // What was clicked shows until the item is read again.
  const [clicked, setClicked] = useState({ item, done: new Map<number, boolean>() });
  const hoped = clicked.item === item ? clicked.done : new Map<number, boolean>();
  if (!isEditable && item.criteria.length === 0) return null;
  const toggle = async (criterion: CriterionView, done: boolean) => {
    setClicked({ item, done: new Map(hoped).set(criterion.number, done) });
    try {
      await setCriterion(name, criterion, done);
    } catch (error) {
      setClicked({ item, done: new Map() });
      throw error;
    }
  };
  return (
    <section class="stack tight criteria" aria-label="Criteria">
      <div class="section-head">
        <h3 class="grow">Criteria</h3>
        {item.ticked}
      </div>
      {item.criteria.map((criterion) => (
        <CriterionBox
          key={criterion.number}
          text={criterion.text}
          checked={hoped.get(criterion.number) ?? criterion.done}
          disabled={!isEditable}
          onChange={(event) => attempt(() => toggle(criterion, event.currentTarget.checked))}
        />
      ))}
      {isEditable && (
        <LineInput
          label="Add a criterion"
          placeholder="Add a criterion…"
          adds
          value=""
          onSave={(text) => write("update", { id, criteria: [text] }, { project })}
        />
      )}
    </section>
  );
}

export function setCriterion(
  name: ItemName,
  criterion: CriterionView,
  done: boolean,
): Promise<unknown> {
  return editItem(
    name,
    (now) => ({ [done ? "tick" : "untick"]: numberIn(now, criterion) }),
    `${done ? "Ticked" : "Unticked"} criterion ${criterion.number} of ${name.id}`,
  );
}

export function CriterionBox({ text, ...box }: { text: string } & CheckboxProps) {
  return (
    <Checkbox look="top" {...box}>
      <span class="grow">
        <Sentence text={text} />
      </span>
    </Checkbox>
  );
}

/** Its number in the item as it is now: an agent may have added or reworded some meanwhile. */
export function numberIn({ id, criteria }: ItemView, seen: CriterionView): number {
  const same = criteria.filter(({ text }) => text === seen.text);
  const found = same.find(({ number }) => number === seen.number) ?? same[0];
  if (found) return found.number;
  throw new StepwellError("ITEM_CHANGED", `${id} no longer has the criterion “${seen.text}”`, {
    hint: "Nothing was written. Look at its criteria again.",
  });
}
