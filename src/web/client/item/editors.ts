/** Lets the panel hold back what its fields have not saved, and have them save it later. */
import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";

export interface Editor {
  isDirty: boolean;
  save(): Promise<unknown>;
}

export const PanelEditors = createContext({
  /** Names the item, for what is kept across a reload. */
  key: "",
  isSuspended: false,
  reopenAndSave: (): unknown => undefined,
  editors: new Set<{ current: Editor }>(),
});

/** Makes an editor known to the panel, and gives whether saving has to wait. */
export function useSuspension(editor: Editor): boolean {
  const { isSuspended, editors } = useContext(PanelEditors);
  const latest = useRef(editor);
  latest.current = editor;
  useLayoutEffect(() => {
    editors.add(latest);
    return () => void editors.delete(latest);
  }, []);
  return isSuspended;
}
