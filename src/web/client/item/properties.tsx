/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import type { ComponentChildren } from "preact";
import type { ItemView } from "../../../operations/item_view.ts";
import { PRIORITY_ICONS } from "../../../plan/format/vocabulary.ts";
import type { Column } from "../../protocol.ts";
import type { Input } from "../state/api.ts";
import {
  assignees,
  cards,
  cardsByKey,
  isAllProjects,
  type ItemName,
  keyOf,
  openItem,
  proofs,
  tags,
} from "../state/data.ts";
import { hrefOf, projectId } from "../state/route.ts";
import { editItem, write } from "../state/writes.ts";
import { Link } from "../ui/controls.tsx";
import { capitalized, formatDay, priorityName } from "../ui/format.ts";
import { PriorityIcon, ProofBadge, StatusIcon, TagChip } from "../ui/marks.tsx";
import { showMenu } from "../ui/menu.tsx";
import { statusEntries } from "./actions.tsx";
import { ChipList, LineInput, type Option } from "./inputs.tsx";

interface PropertiesProps {
  name: ItemName & { column: Column };
  item: ItemView;
}

export function Properties({ name, item }: PropertiesProps) {
  const { id, project, column } = name;
  const isDropped = column === "done" && item.open;
  return (
    <dl class="properties">
      <Property label="Status">
        <Choice onOpen={(anchor) => showMenu(anchor, statusEntries(name))}>
          <StatusIcon status={isDropped ? "blocked" : column} />
          {isDropped ? "Removed" : capitalized(column)}
        </Choice>
      </Property>
      {column === "done"
        ? <Archived name={name} item={item} />
        : <Editable name={name} item={item} />}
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

function Editable({ name, item }: PropertiesProps) {
  const { id, project } = name;
  const set = (input: Input) => write("update", { id, ...input }, { project });
  const changing =
    (key: "tags" | "dependsOn" | "check") => (change: (values: readonly string[]) => string[]) =>
      editItem(name, (now) => ({ [key]: change(now[key] ?? []) }));
  const siblings = cards.value.filter((card) => card.project === project && card.column !== "done");
  const others = siblings.filter((card) => card.id !== id).map((
    card,
  ): Option => [card.id, card.title]);
  const itemChip = (other: string, remover: ComponentChildren) => (
    <ItemChip key={other} id={other} project={project}>{remover}</ItemChip>
  );
  const choosePriority = (anchor: HTMLElement) =>
    showMenu(
      anchor,
      PRIORITY_ICONS.map((priority) => ({
        label: priorityName(priority),
        icon: <PriorityIcon priority={priority} />,
        isChosen: priority === item.priority,
        run: () => set({ priority }),
      })),
    );
  const chooseSection = (anchor: HTMLElement) =>
    showMenu(
      anchor,
      [...new Set(siblings.map(({ section }) => section))].filter(Boolean).map((section) => ({
        label: section,
        isChosen: section === item.section,
        run: () => set({ section }),
      })),
    );
  return (
    <>
      <Property label="Priority">
        <Choice onOpen={choosePriority}>
          <PriorityIcon priority={item.priority} />
          {priorityName(item.priority)}
        </Choice>
      </Property>
      <Property label="Section">
        <Choice onOpen={chooseSection}>
          {item.section || "None"}
        </Choice>
      </Property>
      <Property label="Assignee">
        <LineInput
          label="Assignee"
          placeholder="No one"
          value={item.assignee ?? ""}
          options={assignees.value.map((assignee) => [assignee])}
          onSave={(assignee) => set({ assignee })}
        />
      </Property>
      <Property label="Due">
        <LineInput label="Due" isDate value={item.due ?? ""} onSave={(due) => set({ due })} />
      </Property>
      <Property label="Tags">
        <ChipList
          noun="tag"
          values={item.tags ?? []}
          options={tags.value.map((tag) => [tag.name])}
          onChange={changing("tags")}
        />
      </Property>
      <Property label="Depends on">
        <ChipList
          noun="dependency"
          values={item.dependsOn}
          options={others}
          chip={itemChip}
          onChange={changing("dependsOn")}
        />
      </Property>
      <Property label="Parent">
        <ChipList
          noun="parent"
          values={item.parent ? [item.parent] : []}
          options={others}
          chip={itemChip}
          onChange={(change) =>
            set({ parent: change(item.parent ? [item.parent] : []).at(-1) ?? "" })}
        />
      </Property>
      <Property label="Check">
        <ChipList
          noun="check"
          values={item.check ?? []}
          chip={(step, remover) => <span key={step} class="chip">{step}{remover}</span>}
          onChange={changing("check")}
        />
      </Property>
      <ProofReasons {...name} />
    </>
  );
}

function ProofReasons(name: ItemName) {
  const proof = proofs.value.get(keyOf(name));
  if (!proof) return null;
  const project = isAllProjects.value ? name.project : projectId.value;
  return (
    <Property label="Proof">
      <div class="proof stack tight">
        <ProofBadge item={name} />
        {proof.checks.map(({ step, reason, run }) => (
          <p key={step} class="muted">
            <code>{step}</code> {reason}.{" "}
            {run && <Link href={hrefOf({ page: "runs", project, run })}>Open the run</Link>}
          </p>
        ))}
      </div>
    </Property>
  );
}

/** The archive is never rewritten. */
function Archived({ name: { project }, item }: PropertiesProps) {
  const { priority, assignee, due, tags = [], dependsOn, parent, check } = item;
  const facts: Record<string, ComponentChildren> = {
    "Priority": [<PriorityIcon key="icon" priority={priority} />, priorityName(priority)],
    "Assignee": assignee,
    "Due": due && formatDay(due),
    "Tags": tags.length > 0 && tags.map((tag) => <TagChip key={tag} name={tag} />),
    "Depended on": dependsOn.length > 0 &&
      dependsOn.map((id) => <ItemChip key={id} id={id} project={project} />),
    "Parent": parent && <ItemChip id={parent} project={project} />,
    "Check": check?.map((step) => <span key={step} class="chip">{step}</span>),
  };
  return (
    <>
      {Object.entries(facts).filter(([, value]) => value).map(([label, value]) => (
        <Property key={label} label={label}>
          <div class="chip-list fixed">{value}</div>
        </Property>
      ))}
    </>
  );
}

function Choice(
  { onOpen, children }: { onOpen(anchor: HTMLElement): void; children: ComponentChildren },
) {
  return (
    <button
      type="button"
      class="button ghost"
      aria-haspopup="menu"
      onClick={(event) => onOpen(event.currentTarget)}
    >
      {children}
    </button>
  );
}

function Property({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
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
