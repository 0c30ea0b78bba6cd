import { quote, StepwellError, unknownItem } from "../../base/error.ts";
import { groupBy } from "../../base/groups.ts";
import { endOfSection, endOfText, type Line } from "../../markdown/lines.ts";
import { Extent, Source } from "../../markdown/source.ts";
import { BACKLOG } from "../format/paths.ts";
import { renewStamp } from "../format/stamp.ts";
import {
  type Locale,
  PRIORITIES,
  PRIORITY_ICONS,
  type PriorityIcon,
  WORDS,
} from "../format/vocabulary.ts";
import { backlogStyle, type HouseStyle } from "../house_style.ts";
import { sectionAt } from "../item/backlog.ts";
import { refuseToTakeAlong, refuseToTouchOther } from "../item/broken_heading.ts";
import { readItemHeading } from "../item/heading.ts";
import { Item, type Section, textsOf } from "../item/item.ts";
import { type Plan, repeatedItems } from "../plan.ts";
import type { FileRevision } from "./file_revision.ts";
import type { WrittenItem } from "./links.ts";
import { matchSection } from "./section_match.ts";

/** What the items need of the revision that they belong to. */
interface RevisionSoFar {
  readonly plan: Plan;
  readonly now: Date;
  readonly retiredIds: Set<string>;
  file(path: string): FileRevision;
  locale(path: typeof BACKLOG): Locale;
}

/** Puts items into `BACKLOG.md` and takes them out, keeping each section's placeholder in step. */
export class OpenItems {
  readonly #file: FileRevision;
  readonly #sections: Section[];
  /** What has become of each ID that was edited: its items, in file order. */
  readonly #edited = new Map<string, Item[]>();
  readonly #namedIds = new Map<string, string[]>();
  readonly #openCounts = new Map<Section | undefined, number>();
  readonly #placeholders = new Map<Section, Line[]>();
  #repeated: Map<string, Item[]> | undefined;
  #style: HouseStyle | undefined;
  #stampIsDue = false;

  constructor(private readonly revision: RevisionSoFar) {
    this.#file = revision.file(BACKLOG);
    const { sections, items } = revision.plan.backlog;
    this.#sections = [...sections];
    items.forEach((item) => this.#count(item, 1));
    for (const section of sections) {
      this.#placeholders.set(section, section.placeholders.map(({ block }) => block[0]!));
    }
  }

  get style(): HouseStyle {
    return this.#style ??= backlogStyle(this.revision.plan);
  }

  /** Every item with the ID; more than one only in a file that needs repair. */
  all(id: string): readonly Item[] {
    const edited = this.#edited.get(id);
    if (edited) return edited;
    const first = this.revision.plan.items.get(id);
    return first ? [first].concat(this.#repeats().get(id) ?? []) : [];
  }

  /** The item with the ID, ticked or not. Of two, none is taken on a guess. */
  get(id: string): Item {
    const [item, twin] = this.all(id);
    if (twin) {
      const titles = `${quote(item!.title)} and ${quote(twin.title)}`;
      throw new StepwellError("ID_DUPLICATE", `two items have the ID ${id}: ${titles}`, {
        hint: "Nothing was written. `stepwell repair` gives the second one an ID of its own.",
      });
    }
    if (item) return item;
    const { plan, retiredIds } = this.revision;
    if (plan.knows(id) || retiredIds.has(id)) {
      throw new StepwellError("ALREADY_ARCHIVED", `${id} is already archived`, {
        hint: `\`stepwell show ${id}\` shows it, and \`stepwell reopen ${id}\` brings it back.`,
      });
    }
    throw unknownItem(id, plan, "open item");
  }

  /** The section that a caller names. */
  section(query: string): Section {
    const section = matchSection(this.#sections, query);
    if (section) return section;
    const titles = this.#sections.map(({ label }) => quote(label)).join(", ");
    throw new StepwellError("UNKNOWN_SECTION", `unknown section: ${query}`, {
      hint: titles ? `The sections are ${titles}.` : "Leave the section out, and one is made.",
    });
  }

  sectionWith(priority: PriorityIcon): Section | undefined {
    return this.#sections.find((section) => section.priority === priority);
  }

  /** The section for a priority. If the file has none, it is made where it belongs. */
  ensureSection(priority: PriorityIcon): Section {
    const existing = this.sectionWith(priority);
    if (existing) return existing;
    const lower = PRIORITY_ICONS.slice(PRIORITY_ICONS.indexOf(priority));
    const next = this.#sections.find((section) => lower.includes(section.priority!))?.heading ??
      this.revision.plan.backlog.indexHeading;
    const title = `## ${priority} ${PRIORITIES[priority].section[this.revision.locale(BACKLOG)]}`;
    const { lines } = this.#file;
    const [heading] = next
      ? this.#file.insert(this.#file.indexOf(next), [title, "", "---", ""])
      : this.#file.insertParagraph(endOfText(lines, 0, lines.length), [title]);
    const section = sectionAt(new Extent(new Source(title, [heading!]), 0, title.length));
    this.#sections.push(section);
    return section;
  }

  /** The headings of a section's items, in order. */
  slots(section: Section): Line[] {
    const start = this.#file.indexOf(section.heading);
    return this.#file.lines.slice(start, endOfSection(this.#file.lines, start))
      .filter((line) => line.kind === "h3" && readItemHeading(line.text));
  }

  /** Puts an item's lines before the heading `before`, or else last in the section. */
  put(section: Section, texts: readonly string[], before?: Line): Item {
    const file = this.#file;
    if (readItemHeading(texts[0]!)?.mark === " ") this.dropPlaceholders(section);
    let block: Line[];
    if (before) block = file.insert(file.indexOf(before), texts.concat("")).slice(0, -1);
    else block = file.insertParagraph(file.tailOf(section.heading), texts);
    return this.#enter(block, section);
  }

  /** Cuts an item out. Unless it is `returning`, a section left empty gets its placeholder. */
  take(item: Item, { returning = false } = {}): void {
    refuseToTakeAlong(item, this.#file.source);
    this.#file.cut(item.block);
    this.#leave(item);
    const { section } = item;
    if (returning || !section || this.#openCounts.get(section)) return;
    if (this.#placeholders.get(section)?.length || this.#hasItemsBelowRule(section)) return;
    const below = this.#file.indexOf(section.heading) + 1;
    const [placeholder] = this.#file.insertParagraph(below, [this.#placeholderText()]);
    this.#placeholders.set(section, [placeholder!]);
    if (this.#file.lines[below + 2] && !this.#file.isBlank(below + 2)) {
      this.#file.insert(below + 2, [""]);
    }
  }

  /** Makes an item read as `texts`, touching only the lines that differ. */
  rewrite(item: Item, texts: readonly string[]): Item {
    refuseToTouchOther(item, this.#file.source, texts);
    const position = this.all(item.id).indexOf(item);
    this.#leave(item);
    return this.#enter(this.#file.rewrite(item.block, texts), item.section, position);
  }

  dropPlaceholders(section: Section): void {
    for (const line of this.#placeholders.get(section) ?? []) this.#file.cut([line]);
    this.#placeholders.set(section, []);
  }

  /** Notes links that a caller set by name, which must lead to items. */
  noteLinks(id: string, namedIds: readonly string[]): void {
    this.#namedIds.set(id, (this.#namedIds.get(id) ?? []).concat(namedIds));
  }

  written(): WrittenItem[] {
    return [...this.#edited].flatMap(([id, items]) =>
      items.map((item) => ({ item, namedIds: this.#namedIds.get(id) ?? [] }))
    );
  }

  /** Asks for the title's stamp to be renewed, if the file changes at all. */
  requestStamp(): void {
    this.#stampIsDue = true;
  }

  /** Says what has been done, for the preview, and asks for the stamp. */
  record(description: string): void {
    this.#file.descriptions.push(description);
    this.requestStamp();
  }

  renewStamp(): void {
    if (!this.#stampIsDue || !this.#file.isChanged) return;
    for (const line of this.#file.lines) {
      if (line.kind === "h2" || line.kind === "h3") return;
      const renewed = line.kind === "h1" ? renewStamp(line.text, this.revision.now) : line.text;
      if (renewed !== line.text) return void this.#file.rewrite([line], [renewed]);
    }
  }

  /** Where rules stand between items, a reader still takes them for the section's. */
  #hasItemsBelowRule({ heading }: Section): boolean {
    if (!this.#openCounts.get(undefined)) return false;
    const below = this.#file.lines.slice(this.#file.indexOf(heading) + 1);
    return below.find(({ kind }) => kind === "h2" || kind === "h3")?.kind === "h3";
  }

  #enter(block: Line[], section: Section | undefined, position = 0): Item {
    const item = Item.of(block, section);
    this.#edited.set(item.id, this.all(item.id).toSpliced(position, 0, item));
    this.#file.expect(item);
    this.#count(item, 1);
    return item;
  }

  #leave(item: Item): void {
    this.#edited.set(item.id, this.all(item.id).filter((other) => other !== item));
    this.#file.forget(item);
    this.#count(item, -1);
  }

  #count({ open, section }: Item, change: number): void {
    if (open) this.#openCounts.set(section, (this.#openCounts.get(section) ?? 0) + change);
  }

  #repeats(): Map<string, Item[]> {
    return this.#repeated ??= groupBy(repeatedItems(this.revision.plan), ({ id }) => id);
  }

  /** The wording that the file already uses, or else that of its language. */
  #placeholderText(): string {
    const [used] = this.revision.plan.backlog.sections.flatMap((section) => section.placeholders);
    return (used && textsOf(used)[0]) ?? WORDS.placeholder[this.revision.locale(BACKLOG)];
  }
}
