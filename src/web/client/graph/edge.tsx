import { ArrowLeftRight, ArrowRight, Trash2 } from "lucide-preact";
import { attempt } from "../state/notices.ts";
import { Button } from "../ui/controls.tsx";
import { FormDialog, showDialog } from "../ui/dialog.tsx";
import { isParentLink, reverse, unlink } from "./links.ts";
import type { Scene, SceneEdge } from "./scene.ts";

export function Edge(
  { edge, isSelected, onSelect }: {
    edge: SceneEdge;
    isSelected: boolean;
    onSelect(key?: string): void;
  },
) {
  const { key, from, to, kind, line, arrow, source, isCritical } = edge;
  return (
    <g
      class={`edge ${kind} from-${source} ${isCritical ? "critical-path" : ""}`}
      role="button"
      tabindex={0}
      aria-label={`Link from ${from} to ${to}`}
      aria-pressed={isSelected}
      onClick={(event) => {
        event.currentTarget.focus();
        onSelect(key);
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" || event.key === " ") onSelect(key);
        if (event.key === "Escape") onSelect(undefined);
        if ((event.key === "Delete" || event.key === "Backspace") && kind !== "view") {attempt(() =>
            unlink(edge)
          );}
      }}
    >
      <path class="reach" d={line} />
      <path class="line" d={line} />
      <path class="arrow" d={arrow} />
    </g>
  );
}

export function LinkBar(
  { edge, scene, view }: { edge: SceneEdge; scene: Scene; view: string | undefined },
) {
  const end = (id: string) => (
    <span class="clip">
      <span class="muted">{id}</span> {scene.nodes.find((node) => node.id === id)?.title}
    </span>
  );
  return (
    <div class="floating link-bar" role="group" aria-label="Selected link">
      {end(edge.from)}
      <ArrowRight />
      {end(edge.to)}
      {edge.kind === "view" ? <span class="muted">Imported for this view only</span> : (
        <>
          <Button
            onClick={() => confirmReversal(edge, view)}
          >
            <ArrowLeftRight />Reverse
          </Button>
          <Button onClick={() => unlink(edge)}>
            <Trash2 />Delete
          </Button>
        </>
      )}
    </div>
  );
}

async function confirmReversal(edge: SceneEdge, view: string | undefined): Promise<void> {
  if (!await isParentLink(edge)) return await reverse(edge, view);
  const { from, to } = edge;
  showDialog(
    <FormDialog
      title={`Take ${from} out of ${to}?`}
      action="Reverse"
      onSubmit={() => reverse(edge, view)}
    >
      <p>
        {from} is part of{" "}
        {to}, and a part cannot wait for its whole. Reversing the link removes the Parent of {from}.
      </p>
    </FormDialog>,
  );
}
