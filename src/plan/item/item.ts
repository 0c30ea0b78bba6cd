import { unescapeBlock } from "../../markdown/escape.ts";
import { joinLines, type Line } from "../../markdown/lines.ts";
import { Extent, Source } from "../../markdown/source.ts";
import type { ItemStatus, Priority, PriorityIcon } from "../format/vocabulary.ts";
import { type Criterion, type Note, readCriteria, readNotes } from "./body_parts.ts";
import { type FieldKey, type FieldValue, isWorkKey, type WorkKey } from "./field_table.ts";
import {
  type Field,
  hasFieldBullet,
  readFields,
  readValue,
  skimWorkFields,
  type WorkValues,
  workValuesOf,
} from "./fields.ts";
import { isBacklogStructure, type ItemHeading, plainTitle, readItemHeading } from "./heading.ts";
import { readSignature, type Signature } from "./signature.ts";

/** A part of a file that edits treat as a whole: an item, an index entry, a row or a phase. */
export interface Unit {
  /** From its first line to its last that is not blank. */
  readonly block: readonly Line[];
  /** The number of its first line, from 1. */
  readonly line: number;
}

export function textsOf({ block }: Unit): string[] {
  return block.map((line) => line.text);
}

/** An H2 of a backlog file. */
export interface Section {
  readonly heading: Line;
  readonly line: number;
  /** The heading as written, without its `#` marks. */
  readonly label: string;
  /** The heading without its icon. */
  readonly title: string;
  readonly priority: PriorityIcon | undefined;
  /** Its "No open items" lines. */
  readonly placeholders: Unit[];
}

/** Where an item stands, and what a glance at it tells. */
interface ItemPlace {
  source: Source;
  start: number;
  end: number;
  section: Section | undefined;
  id: string;
  mark: string;
  /** Set if the heading ends in a title and just this icon. */
  icon?: PriorityIcon;
  /** Whether its body has fenced code or a comment. */
  hidesText: boolean;
}

const NONE: readonly string[] = [];

/** A backlog item, open or archived. All but its ID is read only when asked for. */
export class Item extends Extent {
  declare readonly id: string;
  declare readonly open: boolean;
  declare readonly section: Section | undefined;
  /** Set if its heading is beyond reproach: a title, and then one priority icon. */
  declare readonly plainIcon: PriorityIcon | undefined;
  // Declared rather than defined: defining fields takes a third of the time to read a file.
  declare private readonly hidesText: boolean;
  declare private knownHeading?: ItemHeading;
  declare private knownFields?: Field[];
  declare private knownWork?: WorkValues;
  declare private knownDependsOn?: readonly string[];

  constructor({ source, start, end, section, id, mark, icon, hidesText }: ItemPlace) {
    super(source, start, end);
    this.id = id;
    this.open = mark === " " || mark === "\u00A0";
    this.section = section;
    this.plainIcon = icon;
    this.hidesText = hidesText;
  }

  /** The item that these lines of a draft make. */
  static of(block: readonly Line[], section: Section | undefined): Item {
    const source = new Source(joinLines(block), block);
    const { id, mark } = readItemHeading(block[0]!.text)!;
    const hidesText = block.some(({ kind }) => kind === "hidden");
    return new Item({ source, start: 0, end: source.text.length, section, id, mark, hidesText });
  }

  get heading(): ItemHeading {
    return this.knownHeading ??= readItemHeading(this.source.lineAt(this.start))!;
  }

  get title(): string {
    const { source, start, id, plainIcon } = this;
    return plainIcon ? plainTitle(source.lineAt(start), id, plainIcon) : this.heading.title;
  }

  get priority(): Priority {
    if (this.plainIcon) return this.plainIcon;
    const { icons, hasOtherIcon } = this.heading;
    return icons[0] ?? (hasOtherIcon ? undefined : this.section?.priority) ?? "unknown";
  }

  /** The index in `block` of the body's first line that is not blank. */
  get bodyStart(): number {
    const { block } = this;
    let index = 1;
    while (block[index]?.kind === "blank") index++;
    return index;
  }

  /** The body as its author gave it. */
  get text(): string {
    const { raw } = this;
    if (raw.includes("\\")) {
      return unescapeBlock(this.block.slice(this.bodyStart), isBacklogStructure);
    }
    return raw.slice(/^[^\n]*(?:\s*\n)?/.exec(raw)![0].length);
  }

  get fields(): readonly Field[] {
    return this.knownFields ??= readFields(this.block);
  }

  /** Whether it has a body with neither a field bullet nor a criterion in it. */
  get isUnstructured(): boolean {
    const { written } = this;
    const hasField = this.hidesText ? this.fields.length > 0 : hasFieldBullet(written);
    return !hasField && /[\r\n]/.test(written) && this.criteria.length === 0;
  }

  /** The values of the fields that track work, by key. Most items have none. */
  get work(): WorkValues {
    return this.knownWork ??= (this.hidesText ? undefined : skimWorkFields(this.written)) ??
      workValuesOf(this.fields);
  }

  /** The first field with this key. */
  field(key: FieldKey): Field | undefined {
    if (isWorkKey(key) && !this.work[key]) return undefined;
    return this.fields.find((field) => field.key === key);
  }

  /** The first such field's value, unless it is empty. */
  value(key: FieldKey): string | undefined {
    return (isWorkKey(key) ? this.work[key]?.[0] : this.field(key)?.value) || undefined;
  }

  /** A field's value as its row in the table has it read. */
  get<K extends WorkKey>(key: K): FieldValue<K> | undefined {
    const written = this.work[key];
    return written && readValue(key, written) as FieldValue<K> | undefined;
  }

  get status(): ItemStatus {
    return this.get("status") ?? "todo";
  }

  get assignee(): string | undefined {
    return this.get("assignee");
  }

  /** As `YYYY-MM-DD`, if the field names one day beyond doubt. */
  get due(): string | undefined {
    return this.get("due");
  }

  get tags(): readonly string[] {
    return this.get("tags") ?? NONE;
  }

  get dependsOn(): readonly string[] {
    return this.knownDependsOn ??= this.get("dependsOn") ?? NONE;
  }

  get parent(): string | undefined {
    return this.get("parent");
  }

  get notes(): Note[] {
    return readNotes(this.block, this.fields);
  }

  get criteria(): Criterion[] {
    // Most items have no box but their heading's, and their lines need not be read.
    const mayHaveOne = this.written.lastIndexOf("]") > this.written.indexOf("]");
    return mayHaveOne ? readCriteria(this.block, this.notes) : [];
  }

  /** When it was finished and by whom, if `done` or an import recorded that. */
  get finished(): Signature | undefined {
    return readSignature(this.fields.findLast(({ key }) => key === "finished")?.value ?? "")
      .signature;
  }

  /** The pipeline steps that must pass before it is done. */
  get checks(): readonly string[] {
    return this.get("check") ?? NONE;
  }
}

/** The body without its criteria, its notes and these fields. */
export function descriptionOf(item: Item, leftOut: readonly FieldKey[]): string {
  const fields = item.fields.filter(({ key }) => key && leftOut.includes(key));
  const lines = [...item.block];
  for (
    const { index, count } of [...fields, ...item.criteria, ...item.notes].sort((a, b) =>
      b.index - a.index
    )
  ) {
    lines.splice(index, count);
  }
  return unescapeBlock(lines.slice(1), isBacklogStructure).replace(/^\s*\n/, "").trimEnd();
}

/** How many of its criteria are ticked, such as `2/3`. */
export function tickedOf({ criteria }: Item): string | undefined {
  const done = criteria.filter(({ done }) => done);
  return criteria.length > 0 ? `${done.length}/${criteria.length}` : undefined;
}

/** The question on which it is blocked: its latest, unless that has been answered. */
export function openQuestion(item: Item): Note | undefined {
  if (item.status !== "blocked") return undefined;
  const latest = item.notes.findLast(({ kind }) => kind);
  return latest?.kind === "question" ? latest : undefined;
}
