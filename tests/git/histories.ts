/**
 * Seeded pairs of branch histories that do not clash, with a model of what their merge must hold.
 * Every item has a token in its title, and every mention of its ID is followed by that token.
 */
import assert from "node:assert/strict";
import { addItem } from "../../src/plan/edit/add_item.ts";
import { planPhase } from "../../src/plan/edit/plan_phase.ts";
import { archiveItem, removeItem } from "../../src/plan/edit/retire_item.ts";
import { revise } from "../../src/plan/edit/revision.ts";
import { updateItem } from "../../src/plan/edit/update_item.ts";
import { updateProgress } from "../../src/plan/edit/update_progress.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { planOf } from "../../src/plan/merge/plan_merge.ts";
import { validate } from "../../src/plan/validate/validate.ts";

const VIEWS = ".stepwell/views.json";
const PRIORITIES = ["🟠", "🟠", "🟠", "🟡", "🟢"];
const FIELDS = ["title", "priority", "status", "assignee", "dependsOn", "parent"];
const SIDES = ["left", "right"];

/** Gives the base, each side's commits as snapshots, and `check` for a merged snapshot. */
export function randomPair(seed) {
  const world = new World(seed);
  const base = world.start();
  const [left, right] = SIDES.map((side) => {
    const branch = new Branch(world, side, base);
    return Array.from({ length: 1 + world.below(3) }, () => {
      const before = JSON.stringify([...branch.files]);
      do for (let count = 1 + world.below(4); count > 0; count--) branch.act(); while (
        JSON.stringify([...branch.files]) === before
      );
      return new Map(branch.files);
    });
  });
  return { base, left, right, check: (files) => world.check(files) };
}

class World {
  /** By token: what the item must be in the end, and which side may change what. */
  items = new Map();
  steps = new Map();
  texts = [];
  clock = 0;
  serial = 0;

  constructor(seed) {
    this.state = seed;
  }

  below(limit) {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % limit;
  }

  pick(values) {
    return values.length > 0 ? values[this.below(values.length)] : undefined;
  }

  start() {
    const locale = this.pick(["en", "en", "de"]);
    const files = { ...starterFiles({ locale, name: "soak", stamp: "2026-01-01T00:00" }) };
    if (this.below(2)) files["docs/archive/BACKLOG_ARCHIVE.old.md"] = "# Older items\n";
    this.isWindows = this.below(4) === 0;
    const saved = (text) => this.isWindows ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text;
    const trunk = new Branch(this, "base", Object.entries(files).map(([p, t]) => [p, saved(t)]));
    for (let count = 2 + this.below(5); count > 0; count--) trunk.add();
    for (const step of ["1.1", "1.2", "2.1"]) trunk.plan(step);
    this.steps.get("1.1").owner = this.pick(SIDES);
    this.steps.get("1.2").owner = this.pick(SIDES);
    for (const item of this.items.values()) {
      item.owner = this.pick([...SIDES, "shared", "shared", "finishing"]);
      item.fieldOwners = Object.fromEntries(FIELDS.map((field) => [field, this.pick(SIDES)]));
    }
    return trunk.files;
  }

  check(files) {
    const plan = planOf(files);
    const { findings, warnings } = validate(plan);
    const expected = ["PHASE_PLANNED", "PHASE_MIDWAY", "BLOCK_UNSTRUCTURED"];
    assert.deepEqual(findings.concat(warnings.filter(({ code }) => !expected.includes(code))), []);

    const blocks = [plan.file("BACKLOG.md"), ...plan.itemArchives].flatMap((f) => f.backlog.items);
    const tokens = new Map(blocks.map((item) => [item.id, /<t\d+>/.exec(item.title)[0]]));
    assert.equal(blocks.length, tokens.size, "an ID is given twice");
    assert.deepEqual([...tokens.values()].sort(), [...this.items.keys()].sort());
    for (const item of blocks) {
      const model = this.items.get(tokens.get(item.id));
      assert.deepEqual({
        title: item.title,
        priority: item.priority,
        status: item.status,
        assignee: item.assignee,
        dependsOn: tokens.get(item.dependsOn[0]),
        parent: tokens.get(item.parent),
        isOpen: plan.items.has(item.id),
        formerly: item.value("formerly"),
      }, { ...model.state, formerly: item.id === model.id ? undefined : model.id });
      if (model.state.isOpen) assert.equal(item.section.priority, model.state.priority);
      for (const note of model.notes) assert.ok(item.raw.includes(note), `${note} is lost`);
    }
    const indexed = [...plan.files.values()].flatMap((file) => file.backlog.entries);
    assert.deepEqual(indexed.map(({ id }) => id).sort(), [...plan.archived.keys()].sort());
    for (const { id, summary } of indexed) assert.ok(summary.includes(tokens.get(id)), summary);
    for (const section of plan.backlog.sections) {
      const isEmpty = !plan.backlog.items.some((item) => item.section === section);
      assert.equal(section.placeholders.length, Number(isEmpty), section.title);
    }

    assert.deepEqual(
      plan.progress.rows.map(({ step, status }) => `${step} ${status}`).filter((row) => row[0] > 0)
        .sort(),
      Array.from(this.steps, ([step, { status }]) => `${step} ${status}`).sort(),
    );
    const phases = [plan.file("PROGRESS.md"), ...plan.phaseArchives].flatMap((f) =>
      f.progress.phases
    );
    const scope = phases.flatMap((phase) => phase.scope.map(({ step }) => step));
    assert.deepEqual(scope.sort(), [...this.steps.keys()].sort());

    const all = [...files.values()].join("\n");
    for (const text of this.texts) assert.ok(all.includes(text), `${text} is lost`);
    for (
      const [mention, id, token] of all.matchAll(/\b([A-Z]\d+)(?:\)? |",\s+"note": ")(<t\d+>)/g)
    ) {
      assert.equal(tokens.get(id), token, `${mention} means another item`);
    }
    for (const { path, text } of plan.files.values()) {
      assert.doesNotMatch(text, this.isWindows ? /(?<!\r)\n/ : /\r/, `line ends of ${path}`);
      assert.doesNotMatch(text, /\n\r?\n\r?\n|\n---\s+---\r?\n/, `spacing of ${path}`);
    }
    assert.equal(files.get("BACKLOG.md")[0] === "\uFEFF", this.isWindows);
  }
}

class Branch {
  constructor(world, side, files) {
    this.world = world;
    this.side = side;
    this.files = new Map(files);
    this.known = [...world.items].filter(([, { home }]) => home === "base").map(([token]) => token);
  }

  act() {
    const { add, edit, append, retire, plan, advance, draw } = this;
    this.world.pick([
      add,
      add,
      add,
      edit,
      edit,
      append,
      retire,
      retire,
      plan,
      advance,
      advance,
      draw,
    ])
      .call(this);
  }

  revise(planner) {
    const now = new Date(2026, 1, 1, 0, this.world.clock += this.world.below(2));
    const { value, changes } = revise(planOf(this.files), { now }, planner);
    for (const { path, after } of changes) this.files.set(path, after);
    return value;
  }

  /** Mostly a recent item, since those are the ones that get renumbered. */
  someToken() {
    return this.world.pick(this.world.below(2) ? this.known.slice(-2) : this.known);
  }

  mention(token = this.someToken()) {
    return token ? `(${this.world.items.get(token).id}) ${token}` : "nothing";
  }

  openItem(allows) {
    const open = planOf(this.files).items;
    const items = this.known.map((token) => this.world.items.get(token));
    return this.world.pick(items.filter((item) => open.has(item.id) && allows(item)));
  }

  add() {
    const { world } = this;
    const token = `<t${++world.serial}>`;
    const [title, priority] = [`Task ${token}`, world.pick(PRIORITIES)];
    const text = world.pick([
      "",
      `- **Problem:** Like ${this.mention()}`,
      `After ${this.mention()}`,
    ]);
    const { id } = this.revise((revision) => addItem(revision, { title, priority, text }));
    const empty = { assignee: undefined, dependsOn: undefined, parent: undefined };
    const state = { title, priority, status: "todo", ...empty, isOpen: true };
    world.items.set(token, { id, token, state, notes: [], home: this.side, owner: this.side });
    this.known.push(token);
  }

  edit() {
    const { world, side } = this;
    const field = world.pick(FIELDS);
    const item = this.openItem(({ owner, fieldOwners }) =>
      owner === side || (owner === "shared" && fieldOwners[field] === side)
    );
    if (!item) return;
    // An item waits only for older ones, so there is never a cycle.
    const place = this.known.indexOf(item.token);
    const value = {
      title: `Task ${item.token} v${++world.serial}`,
      priority: world.pick(PRIORITIES),
      status: world.pick(["todo", "doing", "review"]),
      assignee: `agent-${world.serial}`,
      dependsOn: world.pick(this.known.slice(0, place)),
      parent: world.pick(this.known.slice(place + 1)),
    }[field];
    if (!value) return;
    const id = world.items.get(value)?.id;
    const given = field === "dependsOn" ? [id] : id ?? value;
    this.revise((revision) => updateItem(revision, { id: item.id, [field]: given }));
    item.state[field] = value;
  }

  append() {
    const item = this.openItem(({ owner }) => owner === this.side || owner === "shared");
    if (!item) return;
    const note = `note-${++this.world.serial}.`;
    const append = `${this.world.pick(["", "- ", "- **Note:** "])}${note} See ${this.mention()}`;
    this.revise((revision) => updateItem(revision, { id: item.id, append }));
    item.notes.push(note);
  }

  retire() {
    const item = this.openItem(({ owner }) => owner === this.side || owner === "finishing");
    if (!item) return;
    const mark = this.world.pick(["", `closing-${++this.world.serial}.`]);
    const note = mark && `${mark} with ${this.mention()}`;
    const retire = item.owner === this.side && this.world.below(3) === 0 ? removeItem : archiveItem;
    this.revise((revision) => retire(revision, { id: item.id, note }));
    item.state.isOpen = false;
    item.notes.push(mark);
  }

  plan(given) {
    const { world, side } = this;
    const phase = world.pick([2, side === "left" ? 3 : 4]);
    const step = given ?? `${phase}.${10 + ++world.serial}`;
    const isOver = planOf(this.files).phaseArchives
      .some((file) => file.progress.phases.some(({ number }) => number === step[0]));
    if (isOver) return;
    const steps = [{ step, name: `Do ${this.mention()}` }];
    this.revise((revision) => planPhase(revision, { phase: `Phase ${step[0]} — Part`, steps }));
    world.steps.set(step, { status: "⬜", owner: side });
  }

  advance() {
    const own = [...this.world.steps].filter(([, s]) => s.owner === this.side && s.status !== "✅");
    const [step, model] = this.world.pick(own) ?? [];
    if (!step) return;
    const status = model.status = this.world.pick(["🔄", "✅", "✅"]);
    this.revise((revision) => updateProgress(revision, { phase: step[0], steps: [step], status }));
  }

  draw() {
    const { views } = JSON.parse(
      this.files.get(VIEWS) ?? '{"views": [{"name": "Map", "nodes": []}]}',
    );
    const token = this.someToken();
    const { id } = this.world.items.get(token);
    if (views[0].nodes.some((node) => node.id === id)) return;
    views[0].nodes.push({ id, note: token });
    this.world.texts.push(`"note": "${token}"`);
    this.files.set(VIEWS, `${JSON.stringify({ version: 1, views }, undefined, 2)}\n`);
  }
}
