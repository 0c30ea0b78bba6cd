/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { ImageDown, Route, Waypoints } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { createItem } from "../item/new_item.tsx";
import { projectName } from "../state/data.ts";
import { useQuery } from "../state/query.ts";
import { route } from "../state/route.ts";
import { Empty, IconButton, Problem } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { counted, download, formatCount } from "../ui/format.ts";
import { attempt } from "../ui/menu.tsx";
import { CardControls, PageBar } from "../ui/page_bar.tsx";
import { GraphCanvas } from "./canvas.tsx";
import { ItemPicker } from "./picker.tsx";
import { pictureOf } from "./picture.ts";
import { READINESS_NAMES, sceneOf, useLayout } from "./scene.ts";
import { ViewSwitch } from "./views.tsx";

export function GraphPage() {
  return <GraphOf key={route.value.view} view={route.value.view} />;
}

function GraphOf({ view }: { view: string | undefined }) {
  const { data, error } = useQuery("graph", { view });
  const graph = data && "nodes" in data ? data : undefined;
  const { data: layout, error: layoutError } = useLayout(graph);
  const scene = useMemo(() => graph && layout && sceneOf(graph, layout), [graph, layout]);
  const [showsPath, setShowsPath] = useState(true);
  const nodes = graph?.nodes ?? [];
  const add = () =>
    view
      ? showDialog(<ItemPicker view={view} excluded={nodes.map(({ id }) => id)} />)
      : createItem();
  const save = async () =>
    download(`${view ?? projectName.value}.png`, await pictureOf(scene!, showsPath));
  return (
    <>
      <PageBar
        note={graph &&
          (graph.view?.description ||
            `${counted(nodes.length, "item")}, ${counted(graph.edges.length, "link")}`)}
      >
        {scene && nodes.length > 0 && (
          <IconButton
            icon={ImageDown}
            label="Save as PNG"
            onClick={() => attempt(save)}
          />
        )}
        <CardControls addLabel={view ? "Add items" : "New item"} onAdd={add} />
      </PageBar>
      <div class="toolbar">
        <ViewSwitch />
        {graph && graph.criticalPath.length > 1 && (
          <button
            type="button"
            class="button ghost path-switch"
            aria-pressed={showsPath}
            onClick={() => setShowsPath(!showsPath)}
          >
            <Route />Critical path<span class="muted">
              {counted(graph.criticalPath.length, "item")}
            </span>
          </button>
        )}
        <span class="grow" />
        {Object.entries(READINESS_NAMES).map(([state, name]) => (
          <span key={state} class={`legend wide-only ${state}`}>
            {name}{" "}
            <span class="muted">
              {formatCount(
                nodes.filter(({ readiness }) =>
                  readiness === state
                ).length,
              )}
            </span>
          </span>
        ))}
      </div>
      <Problem error={error ?? layoutError} />
      {graph?.cycles.map((cycle) => (
        <Problem
          key={cycle.join()}
          error={{
            message: `these wait for each other: ${cycle.join(" → ")}`,
            hint: "Delete one of the links.",
          }}
        />
      ))}
      {!graph || layoutError ? null : nodes.length === 0
        ? (
          <Empty
            icon={Waypoints}
            title={view ? "This view is empty" : "Nothing to draw yet"}
            text="Add items, then drag from one to the next to say what waits for what."
          />
        )
        : scene && scene.nodes.length > 0
        ? <GraphCanvas scene={scene} view={view} showsPath={showsPath} />
        : <p class="empty muted" role="status">Laying out {counted(nodes.length, "item")}…</p>}
    </>
  );
}
