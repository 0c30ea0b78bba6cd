import type { ComponentChildren } from "preact";
import { capitalized } from "../../../base/words.ts";
import { PROOF_VERDICTS } from "../../../plan/item/ending.ts";
import { readValue } from "../../../plan/item/fields.ts";
import { hasEnded } from "../../../plan/item/state.ts";
import type { ItemView } from "../../../plan/query/item_view.ts";
import { PRIORITY_ICONS, spelledId } from "../../../plan/format/vocabulary.ts";
import { ITEM_FIELDS, TRACKING_KEYS, type TrackingKey } from "../../../plan/item/field_table.ts";
import {
  assignees,
  board,
  cards,
  cardsByKey,
  type ItemName,
  keyOf,
  openItem,
  proofs,
  tags,
} from "../state/data.ts";
import { hrefOf } from "../state/route.ts";
import { editItem, type ItemChange, write } from "../state/writes.ts";
import { Link, Sentence } from "../ui/controls.tsx";
import { formatDay, formatMoment, priorityName } from "../ui/format.ts";
import { PriorityIcon, ProofBadge, StatusIcon, TagChip } from "../ui/marks.tsx";
import { MenuButton } from "../ui/menu.tsx";
import { Property } from "../ui/sheet.tsx";
import { statusEntries } from "./actions.tsx";
import { typedFields } from "./description.ts";
import { ChipList, LineInput, type Option } from "./inputs.tsx";
import type { EditorProps } from "./text_editors.tsx";

type PropertiesProps = Omit<EditorProps, "isEditable">;

/** The status has a menu of its own. */
type ControlledKey = Exclude<TrackingKey, "status">;
const CONTROLLED_KEYS = TRACKING_KEYS.filter((key) => key !== "status");

export function Properties({ name, item, isEditable }: EditorProps) {
  const { id, project, column } = name;
  const isDropped = column === "done" && item.open;
  return (
    <dl class="properties">
      <Property label="Status">
        <MenuButton class="button ghost" entries={() => statusEntries(name)}>
          <StatusIcon status={isDropped ? "blocked" : column} />
          {isDropped ? "Removed" : capitalized(column)}
        </MenuButton>
      </Property>
      {saysMoreThanStatus(item) && (
        <Property label="State">
          <p class="fixed told">
            <span class={`state ${item.state}`}>{capitalized(item.state)}</span>
            {item.why && (
              <span class="muted">
                : it <Sentence text={item.why} />
              </span>
            )}
          </p>
        </Property>
      )}
      {item.finished && (
        <Property label={isDropped ? "Removed" : "Finished"}>
          <p class="fixed told">
            {[formatMoment(item.finished.at), item.finished.by].filter(Boolean).join(" by ")}
          </p>
        </Property>
      )}
      {item.verdict && (
        <Property label="Verdict">
          <p class="fixed told">{capitalized(item.verdict)}</p>
        </Property>
      )}
      {isEditable ? <Editable name={name} item={item} /> : <Archived name={name} item={item} />}
      {item.children && (
        <Property label="Children">
          <div class="chip-list">
            {item.children.map((child) => (
              <ItemChip key={`${id}/${child}`} id={child} project={project} />
            ))}
          </div>
        </Property>
      )}
    </dl>
  );
}

/** Whether more than the item's own Status field has led to its state. */
function saysMoreThanStatus({ state, text, worktree }: ItemView): boolean {
  const written = readValue("status", typedFields(text).status ?? []);
  return !hasEnded(state) && (state !== written || worktree !== undefined);
}

function Editable({ name, item }: PropertiesProps) {
  const { id, project } = name;
  const set = (input: ItemChange) => write("update", { id, ...input }, { project });
  const siblings = cards.value.filter((card) => card.project === project && card.column !== "done");
  const priorityEntries = () =>
    PRIORITY_ICONS.map((priority) => ({
      label: priorityName(priority),
      icon: <PriorityIcon priority={priority} />,
      isChosen: priority === item.priority,
      run: () => set({ priority }),
    }));
  const sectionEntries = () =>
    [...new Set(siblings.map(({ section }) => section))].filter(Boolean).map((section) => ({
      label: section,
      isChosen: section === item.section,
      run: () => set({ section }),
    }));
  return (
    <>
      <Property label="Priority">
        <MenuButton class="button ghost" entries={priorityEntries}>
          <PriorityIcon priority={item.priority} />
          {priorityName(item.priority)}
        </MenuButton>
      </Property>
      <Property label="Section">
        <MenuButton class="button ghost" entries={sectionEntries}>
          {item.section || "None"}
        </MenuButton>
      </Property>
      {CONTROLLED_KEYS.map((key) => (
        <Property key={key} label={ITEM_FIELDS[key].labels.en}>
          <FieldControl field={key} name={name} item={item} />
        </Property>
      ))}
      <ProofReasons {...name} />
    </>
  );
}

/** The control that suits a field's row in the table. */
function FieldControl({ field, name, item }: PropertiesProps & { field: ControlledKey }) {
  const { id, project } = name;
  const { type, holds, labels, input: { noun } } = ITEM_FIELDS[field];
  const options = suggestionsFor(field, name);
  if (holds === "one" && type !== "id") {
    return (
      <LineInput
        label={labels.en}
        placeholder={field === "assignee" ? "No one" : undefined}
        isDate={type === "date"}
        value={valuesOf(item, field)[0] ?? ""}
        options={options}
        onSave={(value) => write("update", { id, [field]: value }, { project })}
      />
    );
  }
  return (
    <ChipList
      noun={noun}
      values={valuesOf(item, field)}
      options={options}
      spell={type === "id" ? spelledId : undefined}
      chip={field === "tags"
        ? undefined
        : (value, remover) => chipOf(field, value, project, remover)}
      onChange={(change) =>
        editItem(name, (now) => {
          const values = change(valuesOf(now, field));
          return { [field]: holds === "one" ? values.at(-1) ?? "" : values };
        })}
    />
  );
}

function valuesOf(item: ItemView, field: ControlledKey): string[] {
  return [item[field] ?? []].flat();
}

function suggestionsFor(field: ControlledKey, { id, project }: ItemName): Option[] | undefined {
  if (field === "assignee") return assignees.value.map((assignee) => [assignee]);
  if (field === "expect") return PROOF_VERDICTS.map((verdict) => [verdict]);
  if (field === "check") return board.value.data?.steps[project]?.map((step) => [step]);
  if (field === "tags") return tags.value.map((tag) => [tag.name]);
  if (ITEM_FIELDS[field].type !== "id") return undefined;
  return cards.value
    .filter((card) => card.project === project && card.column !== "done" && card.id !== id)
    .map((card) => [card.id, card.title]);
}

function chipOf(field: ControlledKey, value: string, project: string, remover?: ComponentChildren) {
  if (field === "tags") return <TagChip key={value} name={value} />;
  return ITEM_FIELDS[field].type === "id"
    ? <ItemChip key={value} id={value} project={project}>{remover}</ItemChip>
    : <span key={value} class="chip">{value}{remover}</span>;
}

function ProofReasons(name: ItemName) {
  const proof = proofs.value.get(keyOf(name));
  if (!proof) return null;
  const { project } = name;
  return (
    <Property label="Checks">
      <div class="proof stack tight">
        <ProofBadge item={name} />
        {proof.checks.map(({ step, reason, run }) => (
          <p key={step} class="muted">
            <code>{step}</code> {reason}.{" "}
            {run && <Link href={hrefOf({ page: "runs", project, run })}>Open the run</Link>}
          </p>
        ))}
        {proof.branch && (
          <p class="muted">
            This is about the agent’s work on <code>{proof.branch}</code>.{" "}
            <Link href={hrefOf({ page: "work", project, job: name.id })}>Open the work</Link>
          </p>
        )}
      </div>
    </Property>
  );
}

/** The archive is never rewritten. */
function Archived({ name: { project }, item }: PropertiesProps) {
  const { priority } = item;
  const shown = (field: ControlledKey) => {
    const { type, holds } = ITEM_FIELDS[field];
    const isPlain = holds === "one" && type !== "id";
    return valuesOf(item, field).map((value) =>
      type === "date" ? formatDay(value) : isPlain ? value : chipOf(field, value, project)
    );
  };
  const facts: [string, ComponentChildren[]][] = [
    ["Priority", [<PriorityIcon key="icon" priority={priority} />, priorityName(priority)]],
    ...CONTROLLED_KEYS.map((field): [string, ComponentChildren[]] => [
      field === "dependsOn" ? "Depended on" : ITEM_FIELDS[field].labels.en,
      shown(field),
    ]),
  ];
  return (
    <>
      {facts.filter(([, values]) => values.length > 0).map(([label, values]) => (
        <Property key={label} label={label}>
          <div class="chip-list fixed">{values}</div>
        </Property>
      ))}
    </>
  );
}

export function ItemChip({ children, ...name }: ItemName & { children?: ComponentChildren }) {
  const card = cardsByKey.value.get(keyOf(name));
  return (
    <span class="chip">
      <button type="button" title={card?.title} onClick={() => openItem(name)}>
        {card && <StatusIcon status={card.column} />}
        {name.id}
      </button>
      {children}
    </span>
  );
}
