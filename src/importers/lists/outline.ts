/** Finds the tasks of a list, what each stands under, and which lines are its text. */
import { fieldsBelow } from "./field_lines.ts";
import { type Heading, headingOf, isLabel, namesCriteria } from "./headings.ts";
import { isStep } from "./labels.ts";
import type { ListLine } from "./list_lines.ts";

export interface ListTask {
  line: ListLine;
  /** Its first paragraph, on one line. */
  title: string;
  parent?: ListTask;
  heading?: Heading;
  /** Every line that is its own, the first included. */
  lines: ListLine[];
  /** Those below its title. */
  body: ListLine[];
  /** Those of the body that are acceptance criteria. */
  criteria: Set<ListLine>;
}

export interface Outline {
  tasks: ListTask[];
  /** The lines that belong to no task. */
  rest: ListLine[];
  /** What each heading, bullet and row among those opens, or stands under. */
  headings: Map<ListLine, Heading>;
}

/** A bullet that further lines can hang from. */
interface Branch {
  indent: number;
  task?: ListTask;
  heading?: Heading;
  /** Whether the bullets directly below it are criteria. */
  listsCriteria?: boolean;
  /** Set in a section of criteria, whatever text stands between them. */
  isCriteria?: boolean;
}

export type IsTask = (line: ListLine, place: Pick<ListTask, "parent" | "heading">) => boolean;

/** Lower than any real heading: a line such as `**Backend**`, and a bullet with tasks below it. */
const LABEL_LEVEL = 7;
/** `_Requirements: 1.1_` or `**File**: a.ts` on the next line is no part of the title. */
const LABELLED = /^[*_]{1,2}[^:：]{1,40}[:：]|^\p{Lu}[\p{L} ]{1,25}: /u;
const ONE_CRITERION = /^[*_]*acceptance(?: criteri\w+)?[*_]*:[*_]*\s+\S/i;

/** Nesting goes by indentation, which is what people mean where Markdown would disagree. */
export function readOutline(lines: readonly ListLine[], isTask: IsTask): Outline {
  const reader = new OutlineReader(lines, isTask);
  for (const line of lines) reader.read(line);
  return reader.outline;
}

class OutlineReader {
  readonly outline: Outline = { tasks: [], rest: [], headings: new Map() };
  readonly #lines: readonly ListLine[];
  readonly #isTask: IsTask;
  readonly #title: ListLine | undefined;
  /** The first stands for the section, and never closes. */
  #branches: Branch[] = [{ indent: -2 }];
  /** Each open heading, with the task that it is or lies in. */
  #sections: (Branch & { level: number })[] = [];
  #owner: ListTask | undefined;
  /** A step owns what follows it at the margin, up to the next task, heading or rule. */
  #step: ListTask | undefined;

  constructor(lines: readonly ListLine[], isTask: IsTask) {
    this.#lines = lines;
    this.#isTask = isTask;
    const [first, ...later] = lines.filter(({ kind }) => kind === "heading");
    const isAlone = first?.level === 1 && later.every(({ level }) => level > 1);
    this.#title = isAlone ? first : undefined;
  }

  read(line: ListLine): void {
    if (line.kind === "blank" || line.continues) this.#continue(line);
    else if (line.kind === "heading") this.#readHeading(line, line.level);
    else if (line.kind === "bullet") this.#readBullet(line);
    else this.#readText(line);
  }

  #continue(line: ListLine): void {
    const task = this.#owner;
    const isWrapped = line.kind === "text" && task?.body.length === 0 &&
      task.line.kind === "bullet" && !LABELLED.test(line.content);
    if (!isWrapped) return this.#give(line, task);
    task.title = `${task.title.replace(/\\$/, "")} ${line.content}`.trim();
    task.lines.push(line);
  }

  #readHeading(line: ListLine, level: number): void {
    this.#closeSections(level);
    this.#step = undefined;
    const { task: parent, heading: above, isCriteria } = this.#branches[0]!;
    const section: Branch = { indent: -2, task: parent, heading: above };
    if (line !== this.#title && this.#isTask(line, { parent, heading: above })) {
      section.task = this.#start(line, { parent, heading: above });
    } else {
      this.#give(line, parent);
      if (parent) section.isCriteria = isCriteria || namesCriteria(line.content);
      else section.heading = this.#open(line, above);
    }
    this.#sections.push({ ...section, level });
    this.#branches = [section];
  }

  #readBullet(line: ListLine): void {
    const above = this.#closeBranches(line.indent - 2);
    const { task: parent, heading } = above;
    const branch: Branch = { indent: line.indent, task: parent, heading };
    this.#branches.push(branch);
    const isCriterion = above.listsCriteria || above.isCriteria || ONE_CRITERION.test(line.content);
    if (parent && isCriterion) {
      parent.criteria.add(line);
      this.#give(line, parent);
    } else if (parent && namesCriteria(line.content) && line.mark === undefined) {
      branch.listsCriteria = true;
      this.#give(line, parent);
    } else if (this.#isTask(line, { parent, heading })) {
      branch.task = this.#start(line, { parent, heading });
      if (line.indent === 0) this.#step = isStep(line.content) ? branch.task : undefined;
    } else if (this.#step && line.indent === 0) {
      branch.task = this.#step;
      this.#give(line, this.#step);
    } else {
      this.#give(line, parent);
      if (!parent) branch.heading = this.#open(line, heading);
    }
  }

  #readText(line: ListLine): void {
    const above = this.#closeBranches(line.indent - 1);
    const place = { parent: above.task, heading: above.heading };
    if (line.cells && !this.#step && this.#isTask(line, place)) {
      return void this.#start(line, place);
    }
    if (line.cells && above.heading) this.outline.headings.set(line, above.heading);
    if (line.kind === "rule") this.#step = undefined;
    if (this.#step && this.#branches.length === 1) return this.#give(line, this.#step);
    if (above.task && line.kind !== "rule") {
      above.listsCriteria = namesCriteria(line.content);
      return this.#give(line, above.task);
    }
    if (this.#branches.length === 1) {
      const isWhole = line.kind === "text" && !line.cells &&
        !this.#lines[line.index + 1]?.continues;
      if (isWhole && isLabel(line.content)) return this.#readHeading(line, LABEL_LEVEL);
      this.#closeSections(LABEL_LEVEL);
    }
    this.#give(line, undefined);
  }

  #closeSections(level: number): void {
    while ((this.#sections.at(-1)?.level ?? 0) >= level) this.#sections.pop();
    this.#branches = [{ indent: -2, ...this.#sections.at(-1) }];
  }

  #closeBranches(deepest: number): Branch {
    while (this.#branches.at(-1)!.indent > deepest) this.#branches.pop();
    return this.#branches.at(-1)!;
  }

  #open(line: ListLine, parent: Heading | undefined): Heading {
    const fields = line.kind === "heading" ? fieldsBelow(line, this.#lines) : [];
    const heading = headingOf(line, { parent, isTitle: line === this.#title, fields });
    this.outline.headings.set(line, heading);
    return heading;
  }

  #start(line: ListLine, place: Pick<ListTask, "parent" | "heading">): ListTask {
    const own = { line, title: line.content, lines: [line], body: [] };
    this.#owner = { ...own, ...place, criteria: new Set() };
    this.outline.tasks.push(this.#owner);
    return this.#owner;
  }

  #give(line: ListLine, task: ListTask | undefined): void {
    this.#owner = task;
    (task?.lines ?? this.outline.rest).push(line);
    task?.body.push(line);
  }
}

/** The text below a task's title, moved to the margin, with a checkbox before each criterion. */
export function bodyOf({ body, criteria }: ListTask, { isDone }: { isDone: boolean }): string {
  const margin = body.filter(({ kind, continues }) => kind !== "blank" && !continues)
    .reduce(
      (least, { indent }) => Math.min(least, indent),
      body[0]?.continues ? body[0].indent : 80,
    );
  return body.map((line) => {
    if (line.kind === "hidden") return line.text.replace(new RegExp(`^ {0,${margin}}`), "");
    if (line.kind === "blank") return "";
    const indent = " ".repeat(Math.max(0, line.indent - margin));
    if (line.kind === "heading") return `#### ${line.content}`;
    // The checkbox of a placeholder would make a criterion of it.
    if (!criteria.has(line)) {
      return indent +
        (line.mark === undefined ? line.text.replace(/^\s+|(?<=\S) $/g, "") : `- ${line.content}`);
    }
    const isMet = line.mark === undefined ? isDone : /[x✓✔✅☑]/iu.test(line.mark);
    return `${indent}- [${isMet ? "x" : " "}] ${line.content}`;
  }).join("\n").replace(/^\n+/, "").trimEnd();
}
