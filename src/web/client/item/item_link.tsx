/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { openItem } from "../state/data.ts";
import { projectId } from "../state/route.ts";

/** Opens an item of the shown project in the panel. */
export function ItemLink({ id, title }: { id: string; title: string }) {
  return (
    <button
      type="button"
      class="item-link"
      onClick={() => openItem({ id, project: projectId.value! })}
    >
      <span class="muted">{id}</span> {title}
    </button>
  );
}
