import { Ellipsis, EyeOff, Plus } from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import { LOOKS } from "../../../plan/query/diagrams.ts";
import { columnOf } from "../../protocol.ts";
import { statusEntries } from "../item/actions.tsx";
import { excerptOf } from "../item/description.ts";
import { cardsByKey, keyOf, openItem } from "../state/data.ts";
import { density } from "../state/settings.ts";
import { write } from "../state/writes.ts";
import { IconButton } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { PriorityIcon, StatusIcon, TagChip } from "../ui/marks.tsx";
import { showMenu } from "../ui/menu.tsx";
import { named } from "./links.ts";
import { ItemPicker } from "./picker.tsx";
import type { Scene } from "./scene.ts";

interface NodeProps {
  node: Scene["nodes"][number];
  scene: Scene;
  view: string | undefined;
  isDimmed: boolean;
}

export function GraphNodeBox({ node, scene, view, isDimmed }: NodeProps) {
  const { id, title, priority, state, assignee, blockers, corner, isCritical, note } = node;
  const { width, height } = scene.layout.node;
  const column = columnOf(state);
  const card = density.value === "detailed" ? cardsByKey.value.get(keyOf(named(id))) : undefined;
  const pickNext = () => {
    const later = scene.edges.filter(({ from }) => from === id).map(({ to }) => to);
    showDialog(<ItemPicker view={view} after={id} excluded={[id, ...later]} />);
  };
  const hide = () => write("view update", { name: view!, remove: [id] });
  const showActions = (anchor: HTMLElement) =>
    showMenu(anchor, [
      ...statusEntries({ ...named(id), column }),
      "",
      { label: "Add what comes next…", icon: <Plus />, run: pickNext },
      ...view ? [{ label: "Take out of this view", icon: <EyeOff />, run: hide }] : [],
    ]);
  return (
    <div
      class={`node ${LOOKS[state]} ${isCritical ? "critical-path" : ""} ${
        isDimmed ? "dimmed" : ""
      }`}
      data-node={id}
      style={{
        left: `${corner.x}px`,
        top: `${corner.y}px`,
        width: `${width}px`,
        height: `${height}px`,
      }}
    >
      <button
        type="button"
        class="node-body"
        title={note ?? (card && excerptOf(card.text))}
        onClick={() => openItem(named(id))}
      >
        <span class="card-head">
          <StatusIcon status={column} />
          <PriorityIcon priority={priority} isAlone />
          <span>{id}</span>
          <span class="grow clip">{assignee}</span>
          <span
            class="node-state"
            title={blockers.length > 0 ? `Waits for ${blockers.join(", ")}` : undefined}
          >
            {capitalized(state)}
          </span>
        </span>
        <span class="card-title">{title}</span>
        {card && (
          <span class="chips">{card.tags.map((name) => <TagChip key={name} name={name} />)}</span>
        )}
      </button>
      <IconButton icon={Ellipsis} label={`Actions for ${id}`} onClick={showActions} />
      <span class="handle" title="Drag to the item that comes next, or click" onClick={pickNext}>
        +
      </span>
    </div>
  );
}
