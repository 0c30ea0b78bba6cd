/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { Ellipsis, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type ItemName, keyOf, showItem } from "../state/data.ts";
import { useLive } from "../state/query.ts";
import { go } from "../state/route.ts";
import { IconButton, Problem } from "../ui/controls.tsx";
import { attempt } from "../ui/menu.tsx";
import { showItemMenu } from "./actions.tsx";
import { DescriptionEditor, TitleEditor } from "./drafts.tsx";
import { focusCard } from "./focus_card.ts";
import { Properties } from "./properties.tsx";

export function ItemPanel({ id, project }: ItemName) {
  const { data, error } = useLive(keyOf({ id, project }), "plan", () => showItem({ id, project }));
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const panel = element.current!;
    panel.focus();
    return () => panel.contains(document.activeElement) && focusCard(keyOf({ id, project }));
  }, []);
  const item = data?.item ?? data?.archive;
  const name = { id, project, column: data?.item?.status ?? "done" as const };
  const editing = item && { name, item, isOpen: data?.item !== undefined };
  return (
    <aside ref={element} class="panel" aria-label={`Item ${id}`} tabIndex={-1}>
      <div class="bar">
        <h2>{id}</h2>
        <span class="grow muted clip">
          {data && (data.item ? `BACKLOG.md, line ${data.item.span.start}` : "Archived")}
        </span>
        {item && (
          <IconButton
            icon={Ellipsis}
            label="More actions"
            onClick={(anchor) => attempt(() => showItemMenu(anchor, name))}
          />
        )}
        <IconButton icon={X} label="Close item" onClick={() => go({ item: undefined })} />
      </div>
      <div class="panel-body">
        <Problem error={error} />
        {editing && <TitleEditor {...editing} />}
        {editing && <Properties {...editing} />}
        {editing && <DescriptionEditor {...editing} />}
        {!item && data?.done && <p>{data.done.summary}</p>}
      </div>
    </aside>
  );
}
