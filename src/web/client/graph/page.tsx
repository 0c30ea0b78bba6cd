import { ArrowRight, ImageDown, LayoutGrid, Route, Waypoints } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import { fold } from "../../../plan/format/vocabulary.ts";
import { STATES } from "../../../plan/item/state.ts";
import { LOOKS } from "../../../plan/query/diagrams.ts";
import type { GraphNode } from "../../../plan/query/graph.ts";
import { createItem } from "../item/new_item.tsx";
import { drawnCycle } from "../state/api.ts";
import { keyOf, projectName } from "../state/data.ts";
import { notify } from "../state/notices.ts";
import { useQuery } from "../state/query.ts";
import { route } from "../state/route.ts";
import { focusItem, spotlight } from "../state/spotlight.ts";
import { write } from "../state/writes.ts";
import { Button, download, Empty, IconButton, Problem } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { counted, formatCount, hasWordsOf } from "../ui/format.ts";
import { CardControls, PageBar } from "../ui/page_bar.tsx";
import { SearchBox } from "../ui/search_box.tsx";
import { useArrangement } from "./arranging.ts";
import { GraphCanvas } from "./canvas.tsx";
import { named } from "./links.ts";
import { ItemPicker } from "./picker.tsx";
import { pictureOf } from "./picture.ts";
import { hasPosition } from "./positions.ts";
import { sceneOf, useLayout } from "./scene.ts";
import { ViewSwitch } from "./views.tsx";

export function GraphPage() {
  return <GraphOf key={route.value.view} view={route.value.view} />;
}

function GraphOf({ view }: { view: string | undefined }) {
  const { data, error } = useQuery("graph", { view });
  const graph = data && "nodes" in data ? data : undefined;
  const { data: automatic, error: layoutError } = useLayout(graph);
  const { layout, arranger } = useArrangement(graph, automatic, view);
  const scene = useMemo(() => graph && layout && sceneOf(graph, layout), [graph, layout]);
  const [showsPath, setShowsPath] = useState(true);
  const nodes = graph?.nodes ?? [];
  const query = fold(route.value.q ?? "");
  const found = useMemo(() => query ? findNodes(nodes, query) : undefined, [graph, query]);
  const visited = useRef<string>(undefined);
  const visitNext = () => {
    const ids = [...found ?? []];
    visited.current = ids[(ids.indexOf(visited.current!) + 1) % ids.length];
    if (visited.current) focusItem(keyOf(named(visited.current)));
  };
  const wanted = spotlight.value;
  useEffect(() => {
    if (!view || !wanted?.isNew) return;
    const id = wanted.key.split("@")[0]!;
    const { project } = named(id);
    const include = async () => {
      await write("view update", { name: view, items: [id] }, { project });
      focusItem(wanted.key);
    };
    notify({ message: `${id} is not in this view`, actions: [{ label: "Add it", run: include }] });
  }, [wanted]);
  const resetLayout = () =>
    write("view update", { name: view!, resetLayout: true }, {
      message: `Laid out ${view} automatically`,
    });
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
        <SearchBox label="Search the graph" isLoaded={scene !== undefined} onLeave={visitNext} />
        {scene && nodes.length > 0 && (
          <IconButton
            icon={ImageDown}
            label="Save as PNG"
            onClick={save}
          />
        )}
        <CardControls addLabel={view ? "Add items" : "New item"} onAdd={add} />
      </PageBar>
      <div class="toolbar">
        <ViewSwitch />
        {graph && graph.criticalPath.length > 1 && (
          <Button
            look="ghost path-switch"
            aria-pressed={showsPath}
            onClick={() => setShowsPath(!showsPath)}
          >
            <Route />Critical path<span class="muted">
              {counted(graph.criticalPath.length, "item")}
            </span>
          </Button>
        )}
        {nodes.some(hasPosition) && (
          <Button look="ghost" onClick={resetLayout}>
            <LayoutGrid />Automatic layout
          </Button>
        )}
        {found && (
          <Button look="ghost" onClick={visitNext}>
            {formatCount(found.size)} found{found.size > 1 && <ArrowRight aria-label="Next" />}
          </Button>
        )}
        <span class="grow" />
        {STATES.map((state) => {
          const count = nodes.filter((node) => node.state === state).length;
          return (count > 0 || state === "ready") && (
            <span key={state} class={`legend wide-only ${LOOKS[state]}`}>
              {capitalized(state)} <span class="muted">{formatCount(count)}</span>
            </span>
          );
        })}
      </div>
      <Problem error={error ?? layoutError} />
      {graph?.cycles.map((cycle) => (
        <Problem
          key={cycle.join()}
          error={{
            message: `these wait for each other: ${drawnCycle(cycle)}`,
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
        ? (
          <GraphCanvas
            scene={scene}
            shape={automatic}
            view={view}
            showsPath={showsPath}
            found={found}
            arranger={arranger}
          />
        )
        : <p class="empty muted" role="status">Laying out {counted(nodes.length, "item")}…</p>}
    </>
  );
}

/** The IDs of the nodes that have all the words, with an exact ID first. */
function findNodes(nodes: readonly GraphNode[], query: string): Set<string> {
  const matches = hasWordsOf(query);
  const exact = nodes.filter(({ id }) => fold(id) === query);
  const matching = nodes.filter(({ id, title }) => matches(`${id} ${title}`));
  return new Set([...exact, ...matching].map(({ id }) => id));
}
