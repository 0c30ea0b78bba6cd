import { addItem } from "../../src/plan/edit/add_item.ts";
import { revise } from "../../src/plan/edit/revision.ts";
import { PLAN_FILES } from "../../src/plan/format/paths.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { Plan } from "../../src/plan/plan.ts";
import { overviewOf } from "../../src/plan/query/overview.ts";
import { validate } from "../../src/plan/validate/validate.ts";
import type { Figure, Suite } from "./harness.ts";

const SMALL = 40_000;
const FACTOR = 8;

/** Where a run of something can stand. */
const PLACES: Record<string, [before: string, after: string]> = {
  "alone": ["", ""],
  "in an item's heading": ["## 🟠 HIGH\n### [ ] H1 — ", " — 🟠\n"],
  "in a body": ["## 🟠 HIGH\n### [ ] H1 — a — 🟠\n- **Depends on:** H2 ", "x\n"],
  "in the index": ["## Done Index\n|-|-|\n- H1 — ", "x\n"],
  "in a phase": ["### Phase 1 — a\n**Scope:**\n- **1.1 ", "x\n"],
  "in a row": ["## Progress\n| 1.1 | ", " | ⬜ |\n"],
};
const RUNS = [
  ..."#-*_`~|\\([<> \t\n\ra1🟠",
  ...[
    "> ",
    "- ",
    "  - ",
    " — ",
    " — 🟠",
    " *(x)*",
    "(accepted:",
    "**Goal:** ",
    "&#1",
    "H1, ",
    "\\|",
    "-->",
  ],
  ...[
    "\n```a",
    "\n<!--",
    "\n---",
    "\n## a",
    "\n### [ ] H1",
    "\n### a",
    "\n- H1 — a",
    "\n| 1.1 | a | 🔄 |",
  ],
  ...["\n  x,", "\n- **Tags:** a", "\n- **1.1 a**", "\n## Done Index", "\n> No open items."],
];

/** Long lines, deep nesting and repeated characters must cost time in proportion to their size. */
export const suite: Suite = () => {
  const figures = Object.entries(PLACES).map(([place, [before, after]]) =>
    worstGrowth(`reading a run ${place}`, (run) => read(before + run + after))
  );
  return Promise.resolve([...figures, worstGrowth("adding a run as a body", add)]);
};

function worstGrowth(name: string, action: (text: string) => void): Figure {
  const time = (run: string, size: number) => {
    const text = run.repeat(size / run.length);
    return Math.min(...[1, 2].map(() => {
      const start = performance.now();
      action(text);
      return performance.now() - start;
    }));
  };
  const growths = RUNS.map((run) => {
    const [small, large] = [time(run, SMALL), time(run, SMALL * FACTOR)];
    // Below a few milliseconds the ratio is noise.
    return { run, large, growth: large / Math.max(small, 5) };
  });
  const { run, large, growth } = growths.reduce((a, b) => b.growth > a.growth ? b : a);
  const note = `worst: \`${JSON.stringify(run).replaceAll("|", "\\|").replaceAll("`", "'")}\`, ${
    large.toFixed(0)
  } ms`;
  // Quadratic growth would be 64-fold.
  return {
    name: `${name}, ${FACTOR} times the size`,
    value: growth,
    unit: "×",
    atMost: 3 * FACTOR,
    note,
  };
}

function read(text: string): void {
  const plan = new Plan(PLAN_FILES.map((path) => [path, text]));
  validate(plan);
  overviewOf(plan);
  plan.backlog.items.forEach((item) => [item.title, item.text, item.fields]);
}

function add(text: string): void {
  const plan = new Plan(Object.entries(starterFiles()));
  revise(
    plan,
    { now: new Date() },
    (revision) => addItem(revision, { title: "a", priority: "🟠", text }),
  );
}
