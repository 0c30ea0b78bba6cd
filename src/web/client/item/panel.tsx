import { Archive, Ellipsis, X } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { columnOf } from "../../protocol.ts";
import { type ItemName, keyOf, showItem, shownItem } from "../state/data.ts";
import { useLive } from "../state/query.ts";
import { go } from "../state/route.ts";
import { focusItem } from "../state/spotlight.ts";
import { write } from "../state/writes.ts";
import { Button, IconButton, Problem } from "../ui/controls.tsx";
import { acceptSuggestions, showItemMenu } from "./actions.tsx";
import { Criteria } from "./criteria.tsx";
import { draftsOf, isAbout, isChanged, useRetitling } from "./drafts.ts";
import { type Editor, PanelEditors } from "./editors.ts";
import { ItemHistory } from "./events.tsx";
import { Notes } from "./notes.tsx";
import { Properties } from "./properties.tsx";
import { DescriptionEditor, StrayDrafts, TitleEditor } from "./text_editors.tsx";

export function ItemPanel({ id, project }: ItemName) {
  const { data: last, error } = useLive(
    keyOf({ id, project }),
    "plan",
    () => showItem({ id, project }),
  );
  const element = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const panel = element.current!;
    panel.focus();
    return () => {
      if (panel.contains(document.activeElement) && !shownItem.peek()) {
        focusItem(keyOf({ id, project }));
      }
    };
  }, []);
  const data = error?.code === "UNKNOWN_ITEM" ? undefined : last;
  const item = data?.item ?? data?.archive;
  const name = { id, project, column: columnOf(item?.state ?? "done") };
  useRetitling(name, item);
  const editors = useMemo(() => new Set<{ current: Editor }>(), []);
  const [discards, setDiscards] = useState(0);
  const isOpen = data?.item !== undefined;
  // Archived while one is typing, it keeps its fields until one has decided what to do.
  const isEditable = useRef(false);
  const isTyping = () =>
    element.current!.querySelector(":is(input:not([type=checkbox]), textarea):focus") !== null ||
    [...editors].some(({ current }) => current.isDirty);
  const isSuspended = useMemo(
    () =>
      !isOpen && item !== undefined && (isEditable.current && isTyping() ||
        draftsOf(name).peek().some((draft) => isChanged(draft) && isAbout(draft, item))),
    [isOpen, item === undefined, discards],
  );
  isEditable.current = isOpen || isSuspended;
  const editing = item && { name, item, isEditable: isEditable.current };
  const reopenAndSave = async () => {
    const unsaved = [...editors].map(({ current }) => current).filter(({ isDirty }) => isDirty);
    await write("reopen", { id }, { project });
    for (const { save } of unsaved) await save();
  };
  const discard = () => {
    draftsOf(name).value = draftsOf(name).peek().filter((draft) => !isAbout(draft, item!));
    isEditable.current = false;
    setDiscards(discards + 1);
  };
  return (
    <aside ref={element} class="panel" aria-label={`Item ${id}`} tabIndex={-1}>
      <div class="bar">
        <h2>{id}</h2>
        <span class="grow muted clip">
          {data && (data.item ? `BACKLOG.md, line ${data.item.span.start}` : "Archived")}
        </span>
        {item?.state === "suggested" && (
          <Button
            look="primary"
            onClick={() => acceptSuggestions(project, [id])}
          >
            Accept
          </Button>
        )}
        {item && (
          <IconButton
            icon={Ellipsis}
            label="More actions"
            onClick={(anchor) => showItemMenu(anchor, name)}
          />
        )}
        <IconButton icon={X} label="Close item" onClick={() => go({ item: undefined })} />
      </div>
      <div class="panel-alerts stack">
        <Problem error={error} />
        {isSuspended && (
          <div class="conflict stack" role="alert">
            <p class="row top">
              <Archive class="warn" />
              {id} was {item!.open ? "removed" : "finished"}{" "}
              and archived while you were editing it. What you typed is kept here, but not saved.
            </p>
            <div class="row end">
              <Button onClick={discard}>Discard</Button>
              <Button look="primary" onClick={reopenAndSave}>
                Reopen and save
              </Button>
            </div>
          </div>
        )}
        {(data || error) && <StrayDrafts name={name} item={item} />}
      </div>
      <div class="panel-body stack">
        {editing && (
          <PanelEditors.Provider value={{ key: keyOf(name), isSuspended, reopenAndSave, editors }}>
            <TitleEditor {...editing} />
            <Properties {...editing} />
            <DescriptionEditor {...editing} />
            <Criteria {...editing} />
            <Notes {...editing} />
          </PanelEditors.Provider>
        )}
        {item && <ItemHistory name={name} version={`${item.state}${item.raw}`} />}
        {!item && data?.done && <p>{data.done.summary}</p>}
      </div>
    </aside>
  );
}
