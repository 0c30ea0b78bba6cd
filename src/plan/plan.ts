import { StepwellError } from "../base/error.ts";
import { Source } from "../markdown/source.ts";
import {
  archivePaths,
  BACKLOG,
  BACKLOG_ARCHIVE,
  isShard,
  PROGRESS,
  PROGRESS_ARCHIVE,
} from "./format/paths.ts";
import { numberOf } from "./format/vocabulary.ts";
import { Backlog, INDEX_HEADING } from "./item/backlog.ts";
import { Dependencies } from "./item/dependencies.ts";
import type { IndexEntry } from "./item/done_index.ts";
import type { Item } from "./item/item.ts";
import type { Phase } from "./progress/phase.ts";
import { type Progress, readProgress } from "./progress/progress.ts";
import { matchPhase } from "./progress/steps.ts";

/** One file of a plan. It is read on first use, and never changes. */
export class PlanFile extends Source {
  readonly path: string;
  #backlog: Backlog | undefined;
  #progress: Progress | undefined;
  #namedIds: Map<string, Set<string>> | undefined;

  constructor(path: string, text: string) {
    super(text);
    this.path = path;
  }

  get backlog(): Backlog {
    return this.#backlog ??= new Backlog(this);
  }

  get progress(): Progress {
    return this.#progress ??= readProgress(this.lines);
  }

  /** Whether the ID stands anywhere in the text as a word. `(h9)` cites H9 too. */
  names(id: string): boolean {
    const series = id[0]!;
    const cited = `(${series.toLowerCase()}`;
    if (!this.#namedIds) {
      this.#namedIds = new Map();
      // Most writes ask just once, about an ID that is not there. A plain search tells that soonest.
      if (!this.text.includes(id) && !this.text.includes(cited + id.slice(1))) return false;
    }
    let named = this.#namedIds.get(series);
    if (!named) {
      const word = `(?<![A-Za-z\\d])${series}\\d+(?![A-Za-z\\d])|\\${cited}\\d+(?=[/)])`;
      const found = this.text.match(new RegExp(word, "g")) ?? [];
      named = new Set(found.map((text) => series + text.replace(/^\D+/, "")));
      this.#namedIds.set(series, named);
    }
    return named.has(id);
  }
}

/** Something, and the file it stands in. */
export interface Located<T> {
  readonly file: PlanFile;
  readonly value: T;
}

/** A project's plan: the four files and their shards. Reading one never throws on content. */
export class Plan {
  readonly files: ReadonlyMap<string, PlanFile>;
  #backlog: Backlog | undefined;
  #archived: Map<string, Located<Item>> | undefined;
  #indexed: Map<string, Located<IndexEntry>> | undefined;

  /** `texts` maps relative paths to content. Files unchanged since `previous` are not read again. */
  constructor(texts: Iterable<readonly [string, string]>, previous?: Pick<Plan, "files">) {
    this.files = new Map(Array.from(texts, ([path, text]) => {
      const known = previous?.files.get(path);
      return [path, known?.text === text ? known : new PlanFile(path, text)];
    }));
  }

  /** A file that is missing reads as empty. */
  file(path: string): PlanFile {
    return this.files.get(path) ?? new PlanFile(path, "");
  }

  /** This plan with some files replaced, added or, given as `undefined`, left out. */
  with(changes: Iterable<{ path: string; after: string | undefined }>): Plan {
    const texts = new Map(Array.from(this.files, ([path, file]) => [path, file.text]));
    for (const { path, after } of changes) {
      if (after === undefined) texts.delete(path);
      else texts.set(path, after);
    }
    return new Plan(texts, this);
  }

  get backlog(): Backlog {
    return this.#backlog ??= this.file(BACKLOG).backlog;
  }

  get progress(): Progress {
    return this.file(PROGRESS).progress;
  }

  get itemArchives(): PlanFile[] {
    return archivePaths(BACKLOG_ARCHIVE, this.files.keys()).map((path) => this.file(path));
  }

  /** `BACKLOG.md`, and then its archives. */
  get itemFiles(): PlanFile[] {
    return [this.file(BACKLOG), ...this.itemArchives];
  }

  get phaseArchives(): PlanFile[] {
    return archivePaths(PROGRESS_ARCHIVE, this.files.keys()).map((path) => this.file(path));
  }

  /** The files that may have a Done Index. */
  get indexFiles(): PlanFile[] {
    return [
      this.file(BACKLOG),
      ...this.itemArchives.filter(({ text }) => INDEX_HEADING.test(text)),
    ];
  }

  get hasShards(): boolean {
    return [...this.files.keys()].some(isShard);
  }

  /** The first item with each ID in `BACKLOG.md`, ticked or not. */
  get items(): ReadonlyMap<string, Item> {
    return this.backlog.byId;
  }

  /** The first archive block with each ID. */
  get archived(): ReadonlyMap<string, Located<Item>> {
    return this.#archived ??= firstById(this.itemArchives, (file) => file.backlog.items);
  }

  /** `archived.get(id)`, without reading the files that do not name it. */
  findArchived(id: string): Item | undefined {
    if (this.#archived) return this.#archived.get(id)?.value;
    for (const { backlog } of this.itemArchives.filter(({ text }) => text.includes(id))) {
      if (backlog.byId.has(id)) return backlog.byId.get(id);
    }
    return undefined;
  }

  /** The first index entry that calls each ID done. */
  get indexed(): ReadonlyMap<string, Located<IndexEntry>> {
    return this.#indexed ??= firstById(
      this.indexFiles,
      (file) => file.backlog.entries.filter((entry) => !entry.removed),
    );
  }

  /** Whether an item or an archive block has the ID, or an index calls it done. */
  knows(id: string): boolean {
    return this.items.has(id) || this.indexed.has(id) || this.archived.has(id);
  }

  /** Whether any of the files names the ID, be it in a link, a step or prose. */
  names(id: string): boolean {
    return [...this.files.values()].some((file) => file.names(id));
  }

  /** Every ID that an item has or had. */
  usedIds(): Set<string> {
    const ids = new Set<string>();
    const add = ({ id }: { id: string }) => ids.add(id);
    for (const { backlog } of this.itemFiles) {
      backlog.items.forEach(add);
      backlog.entries.forEach(add);
    }
    this.#strayIds().forEach(add);
    return ids;
  }

  /** The highest number among the `usedIds` of a series, without reading more than it must. */
  highestNumber(series: string): number {
    let highest = 0;
    const consider = ({ id }: { id: string }) => {
      if (id[0] === series) highest = Math.max(highest, numberOf(id));
    };
    const namesHigher = ({ text }: PlanFile, lead = "") =>
      text.match(new RegExp(`${lead}${series}\\d+`, "g"))
        ?.some((found) => Number(found.slice(found.lastIndexOf(series) + 1)) > highest);
    this.backlog.items.forEach(consider);
    for (const { backlog } of this.indexFiles) backlog.entries.forEach(consider);
    if (namesHigher(this.file(BACKLOG))) this.#strayIds().forEach(consider);
    for (const file of this.itemArchives) {
      // Only an ID after a checkbox can be a block's, so "H264" in a text costs no parse.
      if (namesHigher(file, "\\]\\s*")) file.backlog.items.forEach(consider);
    }
    return highest;
  }

  #strayIds(): { id: string }[] {
    return this.backlog.strays.map(({ written }) => ({ id: /[A-Z]\d+/.exec(written)?.[0] ?? "" }));
  }
}

/** The item with the ID: from `BACKLOG.md`, or else from the archive. */
export function findItem(plan: Plan, id: string): Item | undefined {
  return plan.items.get(id) ?? plan.findArchived(id);
}

/** The items of `BACKLOG.md` whose ID an earlier one has too. */
export function repeatedItems({ backlog: { items: all }, items }: Plan): Item[] {
  return all.length > items.size ? all.filter((item) => items.get(item.id) !== item) : [];
}

/** Looks among the active phases, then in the archive. */
export function findPhase(plan: Plan, query: string): Located<Phase> | undefined {
  for (const file of [plan.file(PROGRESS), ...plan.phaseArchives]) {
    const value = matchPhase(file.progress.phases, query);
    if (value) return { file, value };
  }
  return undefined;
}

export function requirePhase(plan: Plan, query: string): Phase {
  const found = findPhase(plan, query);
  if (found) return found.value;
  const active = plan.progress.phases.map(({ name }) => name).join(", ");
  throw new StepwellError("UNKNOWN_PHASE", `unknown phase: ${query}`, {
    hint: active ? `The active phases are ${active}.` : "`stepwell plan-phase` plans one.",
  });
}

const known = new WeakMap<object, Dependencies>();

export function dependenciesOf(plan: Plan): Dependencies {
  let dependencies = known.get(plan.backlog);
  if (!dependencies) known.set(plan.backlog, dependencies = new Dependencies(plan.items));
  return dependencies;
}

function firstById<T extends { id: string }>(
  files: readonly PlanFile[],
  valuesOf: (file: PlanFile) => readonly T[],
): Map<string, Located<T>> {
  const found = new Map<string, Located<T>>();
  for (const file of files) {
    valuesOf(file).forEach((value) => {
      if (!found.has(value.id)) found.set(value.id, { file, value });
    });
  }
  return found;
}
