/** What the tasks of a checklist wait for: what they or their headings name, and earlier steps. */
import { quote } from "../../base/error.ts";
import { addTo, groupBy } from "../../base/groups.ts";
import { type Note, warnAbout, warnInto } from "../model/notes.ts";
import { putInOrder, type Turn } from "../model/order.ts";
import { isClosed } from "../model/source.ts";
import { lettersOf } from "../model/words.ts";
import type { Heading } from "./headings.ts";
import { isStep, isWorkLabel, type Label, labelOf } from "./labels.ts";
import type { ReadTask } from "./list_order.ts";
import { valueOf } from "./task_fields.ts";

/** A task, or a heading with the tasks below it. */
interface Part {
  label?: Label;
  title: string;
  /** What it says that it depends on. */
  needs?: string;
  /** Set if only a sentence of its text says so. */
  isInPassing?: boolean;
  tasks: ReadTask[];
  /** What it stands under. */
  place: unknown;
  isTask: boolean;
}

const NEEDS =
  /[(\[,;—–-]\s?[*_]*(?:depends on|deps:|depends:|blocked by|requires:)[*_:\s]*([^()[\]]+)/i;
const NEEDS_SENTENCE = /^(?:depends on|blocked by|requires) (.{1,200}?)(?:\.\s|\.?$)/i;
const NOTHING = /^\W*(?:(?:none|nothing|no|n\/a|keine)\b|无|$)/i;
const RANGE = /^(.*?\d)\s?(?:[–-]|\.\.|to|through)\s?((?:\p{L}+[ -]?)?\d[\d.]*)$/u;

/** With `inStages`, the phases of the plan follow one another. */
export function linkTasks(
  tasks: readonly ReadTask[],
  { inStages, notes }: { inStages: boolean; notes: Note[] },
): void {
  const parts = partsOf(tasks);
  const index = new Map<string, Part[]>();
  for (const part of parts) {
    addTo(index, lettersOf(part.title), part);
    if (part.label) addTo(index, `#${part.label.number}`, part);
    else if (part.isTask) addTo(index, lettersOf(part.tasks[0]!.item.id), part);
  }
  const linked = parts.filter((part) => link(part, { parts, index, notes }) && !part.isInPassing);

  // A plan that spells out its links has said all about the order of its larger parts.
  const isInTurn = ({ label, title, isTask, tasks: [first] }: Part) => {
    const { line, heading, parent } = first!.task;
    if (isStep(title)) return true;
    if (linked.length > 0) return false;
    if (isTask && !parent && heading?.listsSteps && (label || /^\d/.test(line.text))) return true;
    if (!inStages || !label) return false;
    return /^(?:phase|stage|wave|chunk)$/.test(label.word) ||
      (isTask && line.kind === "heading" && label.word !== "");
  };
  const chains = groupBy(parts.filter(isInTurn), ({ place }) => place);
  const ordered = [...chains.values()].filter((chain) => chain.length > 1);
  ordered.forEach(chainUp);
  const isNumbered = ({ label, needs }: Part) =>
    label?.word === "" && label.number.includes(".") && !needs;
  if (
    ordered.length + linked.length === 0 && parts.some((part) => part.isTask && isNumbered(part))
  ) {
    const message = "numbers alone make no task wait; --from openspec puts the checkboxes in order";
    warnInto(notes)("source", message);
  }
  if (ordered.length > 0) {
    const [first, second] = ordered[0]!.map(({ title }) => quote(title));
    const message = `numbered steps and phases wait for each other, as ${second} does for ${first}`;
    warnInto(notes)("converted", message);
  }
}

function partsOf(tasks: readonly ReadTask[]): Part[] {
  const parts: Part[] = [];
  const groups = new Map<Heading, Part>();
  for (const read of tasks) {
    const { task, item, label, fields } = read;
    for (let heading = task.heading; heading && !task.parent; heading = heading.parent) {
      const title = heading.line.content;
      if (!groups.has(heading)) {
        const needs = valueOf(heading.fields, "dependsOn") ?? NEEDS.exec(title)?.[1];
        const place = heading.parent;
        groups.set(heading, {
          label: labelOf(title),
          title,
          needs,
          tasks: [],
          place,
          isTask: false,
        });
        parts.push(groups.get(heading)!);
      }
      groups.get(heading)!.tasks.push(read);
    }
    const named = valueOf(fields, "dependsOn") ?? NEEDS.exec(item.title)?.[1];
    const needs = named ?? task.body.filter(({ kind }) => kind !== "hidden")
      .map(({ content }) => NEEDS_SENTENCE.exec(content)?.[1]).find(Boolean);
    parts.push({
      label,
      title: item.title,
      needs,
      isInPassing: named === undefined,
      tasks: [read],
      place: task.parent ?? task.heading,
      isTask: true,
    });
  }
  return parts;
}

interface Linking {
  parts: readonly Part[];
  /** By title, by ID, and by `#` and number. */
  index: ReadonlyMap<string, Part[]>;
  notes: Note[];
}

/** Makes the links that a part names, and tells whether there were any. */
function link(part: Part, linking: Linking): boolean {
  if (part.needs === undefined || NOTHING.test(part.needs)) return false;
  const { found, missing } = resolve(part, linking);
  const own = new Set(part.tasks);
  const awaited = found.flatMap(({ tasks }) => tasks).filter((other) => !own.has(other));
  const absent = missing.filter((text) => isWorkLabel(labelOf(text) ?? { word: "", number: "" }));
  for (const { item } of part.tasks) {
    const ids = awaited.map((other) => other.item.id).filter((id) => id !== item.parent);
    item.dependsOn = item.dependsOn.concat(ids, absent);
  }
  const unknown = missing.filter((text) => !absent.includes(text));
  const open = part.tasks.find(({ item }) => item.state !== "blocked" && !isClosed(item.state));
  if (open && unknown.length > 0) {
    const message = `depends on ${quote(unknown.join(", "))}, which is no task here; not linked`;
    warnAbout(linking.notes, { id: open.item.id, name: quote(part.title) })("lostLink", message);
  }
  return awaited.length > 0;
}

/** Reads "Tasks 1, 2 and 4-6", "Phase 1 (the schema)" and titles. */
function resolve(from: Part, { parts, index }: Linking): { found: Part[]; missing: string[] } {
  let word = "";
  const find = (text: string) => {
    const label = labelOf(text) ?? labelOf(text.split(" ")[0]!);
    word = label?.word || word;
    const numbered = index.get(`#${label?.number}`) ?? [];
    const alike = numbered.filter((other) => other.label!.word === (word || from.label?.word));
    const plain = numbered.filter((other) => !word || other.label!.word === "");
    const all = [alike, plain, index.get(lettersOf(text)) ?? []].find(({ length }) => length > 0);
    return all?.find(({ place }) => place === from.place) ?? all?.[0];
  };
  const whole = index.get(lettersOf(from.needs!))?.[0];
  if (whole) return { found: [whole], missing: [] };
  const found: Part[] = [];
  const missing: string[] = [];
  const list = from.needs!.replace(/\([^()]*\)/g, "").replace(/[[\]*`"]|\.\s*$/g, "");
  for (const text of list.split(/[,;&+、]|\sand\s/).map((text) => text.trim()).filter(Boolean)) {
    const [, start, end] = RANGE.exec(text) ?? [];
    const [first, last] = start ? [find(start), find(end!)] : [];
    const range = first && last ? parts.slice(parts.indexOf(first), parts.indexOf(last) + 1) : [];
    const named = range.length > 0
      ? range.filter(({ label, isTask }) =>
        label?.word === first!.label?.word && isTask === first!.isTask
      )
      : [find(text) ?? []].flat();
    if (named.length === 0) missing.push(text);
    found.push(...named);
  }
  return { found, missing };
}

/** The tasks within one part run side by side. A task keeps what another chain has it wait for. */
function chainUp(chain: readonly Part[]): void {
  const turns = chain.flatMap((part) =>
    part.tasks.map(({ item, line }): Turn => (
      { item, batch: part, isOptional: line.remarked === "blocked" }
    ))
  );
  const earlier = turns.map(({ item }) => item.after ?? []);
  putInOrder(turns);
  const open = new Set(turns.flatMap(({ item }) => isClosed(item.state) ? [] : item.id));
  turns.forEach(({ item }, index) => {
    item.after = earlier[index]!.concat(item.after!.filter((id) => open.has(id)));
  });
}
