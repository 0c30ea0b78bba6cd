/** A title, a description or a note that is being typed, beside agents who may edit it too. */
import { type Signal, signal } from "@preact/signals";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { StepwellError } from "../../../base/error.ts";
import type { ItemView } from "../../../plan/query/item_view.ts";
import { hasCode } from "../state/api.ts";
import { type ItemName, showItem } from "../state/data.ts";
import { keepText, keptText } from "../state/kept.ts";
import { attempt, showFailure } from "../state/notices.ts";
import { editItem, write } from "../state/writes.ts";
import { descriptionOf, mergedText, withDescription } from "./description.ts";
import { PanelEditors, useSuspension } from "./editors.ts";

export interface Draft {
  part: keyof typeof PARTS;
  /** An ID can pass to another item, as after an undo or a checkout. These tell the two apart. */
  about: { titles: string[]; body: string };
  text: string;
  /** What the item said when the typing began. */
  base: string;
  /** What it said instead when it was to be saved. */
  theirs?: string;
}

export interface DraftEditor {
  draft: Draft | undefined;
  /** What the item says now, or said before it was archived. */
  current: string;
  type(text: string): void;
  /** Set while the item is archived. */
  isSuspended: boolean;
  /** Given a `base`, it saves over that text. An archived item is reopened first. */
  save(base?: string): unknown;
  discard(): void;
}

const PARTS = {
  title: (item: ItemView) => item.title,
  description: (item: ItemView) => descriptionOf(item.text),
  note: () => "",
};

/** They outlive the panel, so closing it or opening another item loses nothing. */
const lists = new Map<string, Signal<Draft[]>>();
const saving = new Set<string>();

addEventListener("beforeunload", (event) => {
  const isUnsaved = [...lists.values()].some(({ value }) => value.some(isChanged));
  if (isUnsaved) event.preventDefault();
});

/** All that was typed under this ID, for whichever item had it. */
export function draftsOf({ project, id }: ItemName): Signal<Draft[]> {
  const key = `${project}/item/${id}`;
  if (!lists.has(key)) {
    const list = signal(keptText<Draft[]>(key) ?? []);
    list.subscribe((drafts) =>
      keepText(key, drafts.some(isChanged) ? drafts.filter(isChanged) : undefined)
    );
    lists.set(key, list);
  }
  return lists.get(key)!;
}

export function isChanged({ text, base }: Draft): boolean {
  return text !== base;
}

export function isAbout({ about }: Draft, item: ItemView): boolean {
  return about.titles.includes(item.title) ||
    (about.body !== "" && about.body === descriptionOf(item.text));
}

export function aboutOf({ title, text }: ItemView): Draft["about"] {
  return { titles: [title], body: descriptionOf(text) };
}

/** From now on, the drafts for the item with the one title are also for that with the other. */
function followTitle(name: ItemName, from: string, to: string): void {
  const list = draftsOf(name);
  list.value = list.peek().map((draft) => {
    const { titles, body } = draft.about;
    return titles.includes(from) ? { ...draft, about: { titles: [...titles, to], body } } : draft;
  });
}

/** An item that gets another title before one's eyes is still the one that the drafts are for. */
export function useRetitling(name: ItemName, item: ItemView | undefined): void {
  const shown = useRef(item);
  const before = shown.current;
  shown.current = item;
  if (!before || !item || before.title === item.title) return;
  // A title or a note in mid-sentence goes on. A description has lost the text that it changes.
  const isTyping = document.activeElement?.matches(".panel [data-follows]");
  if (isTyping || descriptionOf(before.text) === descriptionOf(item.text)) {
    followTitle(name, before.title, item.title);
  }
}

export function useDraft(name: ItemName, item: ItemView, part: Draft["part"]): DraftEditor {
  const list = draftsOf(name);
  const read = PARTS[part];
  const isOwn = (draft: Draft) => draft.part === part && isAbout(draft, item);
  const latest = () => list.peek().find(isOwn);
  const set = (draft?: Draft) =>
    void (list.value = list.peek().filter((other) => !isOwn(other)).concat(draft ?? []));
  const key = `${name.project}/${name.id}/${part}`;
  const saveNow = async (base = latest()?.base) => {
    const draft = latest();
    if (!draft || saving.has(key)) return;
    const { text } = draft;
    if (text === base) return set();
    saving.add(key);
    try {
      await store(name, { ...draft, base: base! });
      const typed = latest() ?? draft;
      set(
        typed.text === text
          ? undefined
          : { ...typed, base: part === "note" ? "" : text, theirs: undefined },
      );
    } catch (error) {
      if (hasCode(error, "CONFLICT")) {
        set({ ...latest() ?? draft, theirs: error.data!.theirs as string });
      } else showFailure(error);
    }
    saving.delete(key);
  };
  const draft = list.value.find(isOwn);
  // An agent may change first the title and then the text. Seen step by step, it is the same item.
  useLayoutEffect(() => {
    const own = latest();
    if (!own) return;
    const titles = [...new Set([...own.about.titles, item.title])];
    set({ ...own, about: { ...aboutOf(item), titles } });
  }, [item.title, item.text]);
  const isSuspended = useSuspension({
    isDirty: draft !== undefined && isChanged(draft),
    save: saveNow,
  });
  const { reopenAndSave } = useContext(PanelEditors);
  // Archiving adds lines that reopening takes out again. An edit of those would clash with that.
  const whileOpen = useRef(draft?.base ?? read(item));
  if (!isSuspended) whileOpen.current = read(item);
  const current = whileOpen.current;
  return {
    draft,
    current,
    type: (text) => set({ part, about: aboutOf(item), base: current, ...latest(), text }),
    isSuspended,
    save: (base) => isSuspended ? attempt(reopenAndSave) : saveNow(base),
    discard: () => set(),
  };
}

async function store(name: ItemName, draft: Draft): Promise<unknown> {
  const { part, text, base } = draft;
  if (part === "note") {
    const { item } = await showItem(name);
    if (item && !isAbout(draft, item)) throw otherItem(item);
    return await write("note", { id: name.id, text }, { project: name.project });
  }
  return await editItem(name, (now) => {
    const theirs = PARTS[part](now);
    if (part === "description" && !isAbout(draft, now)) throw otherItem(now);
    const merged = mergedText({ base, mine: text, theirs });
    if (merged === undefined) {
      throw new StepwellError("CONFLICT", "it was changed meanwhile", {
        hint: "",
        data: { theirs },
      });
    }
    if (part === "description") return { text: withDescription(now.text, merged) };
    followTitle(name, theirs, merged.trim());
    return { title: merged };
  }, `Saved the ${part} of ${name.id}`);
}

export function otherItem({ id, title }: ItemView): StepwellError {
  return new StepwellError("OTHER_ITEM", `${id} is now “${title}”`, {
    hint: "Nothing was written. Check that it is still the item that you mean.",
  });
}
