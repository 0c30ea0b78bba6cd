/** Generated projects of any size. The same size always gives the same project. */
import { dirname, join } from "pathe";
import {
  BACKLOG,
  BACKLOG_ARCHIVE,
  PROGRESS,
  PROGRESS_ARCHIVE,
} from "../../src/plan/format/paths.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { PRIORITIES, PRIORITY_ICONS } from "../../src/plan/format/vocabulary.ts";

export interface ProjectSize {
  open: number;
  archived: number;
  /** `Depends on` links among the open items, none of them closing a cycle. */
  links?: number;
}

interface GeneratedItem {
  id: string;
  title: string;
  priority: typeof PRIORITY_ICONS[number];
  body: string;
}

const VERBS = "Cache Validate Retry Migrate Index Paginate Throttle Export Audit Merge".split(" ");
const NOUNS = "invoice session webhook thumbnail ledger profile schedule mailbox tariff".split(" ");
const PLACES = "checkout dashboard importer gateway scheduler storefront archive".split(" ");

/** The item with this number, from 1. */
export function generatedItem(number: number): GeneratedItem {
  const pick = (words: string[]) => words[number % words.length]!;
  const priority = PRIORITY_ICONS[number % 4]!;
  const [noun, place] = [pick(NOUNS), pick(PLACES)];
  return {
    id: `${PRIORITIES[priority].series}${number}`,
    title: `${pick(VERBS)} the ${noun} in the ${place}, part ${number}`,
    priority,
    body: [
      `- **Location:** \`src/${place}/${noun}.ts:${number % 400}\``,
      `- **Problem:** Under load the ${place} handles each ${noun} twice and reports neither.`,
      `- **Acceptance:** A test with ${number % 90 + 10} parallel requests sees each ${noun} once.`,
    ].join("\n"),
  };
}

/** Writes a project into a new folder below `parent`, and gives its path. */
export function generateProject(parent: string, size: ProjectSize): string {
  const root = Deno.makeTempDirSync({ dir: parent, prefix: "project-" });
  for (const [path, text] of Object.entries(projectFiles(size))) {
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text);
  }
  return root;
}

function projectFiles({ open, archived, links = 0 }: ProjectSize): Record<string, string> {
  const numbers = (from: number, count: number) =>
    Array.from({ length: count }, (_, at) => from + at);
  const block = ({ id, title, priority, body }: GeneratedItem, mark: string) =>
    `### [${mark}] ${id} — ${title} — ${priority}\n${body}`;
  const waits = spreadLinks(open, links);
  const files = starterFiles({ name: "benchmark", stamp: "2026-01-01T00:00" });

  for (const icon of PRIORITY_ICONS) {
    const blocks = numbers(1, open).filter((n) => generatedItem(n).priority === icon).map((n) => {
      const ids = [...waits.get(n) ?? []].map((other) => generatedItem(other).id).join(", ");
      return block(generatedItem(n), " ") + (ids && `\n- **Depends on:** ${ids}`);
    });
    if (blocks.length === 0) continue;
    const placeholder = new RegExp(`(?<=## ${icon} .*\n\n)>.*`);
    files[BACKLOG] = files[BACKLOG]!.replace(placeholder, () => blocks.join("\n\n"));
  }
  const done = numbers(open + 1, archived).map(generatedItem);
  files[BACKLOG] += `\n${
    done.map(({ id, title }) => `- ${id} — ${title} — done (4be91c7)\n`).join("")
  }`;
  files[BACKLOG_ARCHIVE] += done.map((item) => `\n${block(item, "x")}\n- **Done:** 4be91c7\n`).join(
    "\n---\n",
  );

  // One phase of five steps for every fifty items; the last one is running.
  const phases = numbers(1, Math.ceil(open / 50)).map((phase) => {
    const steps = numbers(1, 5).map((step) => [`${phase}.${step}`, `Work on part ${phase * step}`]);
    const scope = steps.map(([step, name]) => `- **${step} ${name}**`).join("\n");
    return {
      steps,
      text: `### Phase ${phase} — Round ${phase}\n\n**Scope (Steps):**\n\n${scope}\n`,
    };
  });
  const running = phases.pop()!;
  const rows = [
    ...phases.flatMap(({ steps }) => steps.map((cells) => [...cells, "✅"])),
    ...running.steps.map((cells, at) => [...cells, at === 0 ? "🔄" : "⬜"]),
  ];
  files[PROGRESS] = files[PROGRESS]!.replace("\n---\n", `\n${running.text}\n---\n`) +
    rows.map((cells) => `| ${cells.join(" | ")} |\n`).join("");
  files[PROGRESS_ARCHIVE] += phases.map(({ text }) => `\n${text}`).join("\n---\n");
  return files;
}

/** For each item, the earlier ones it waits for. The first tenth waits for nothing. */
function spreadLinks(items: number, links: number): Map<number, Set<number>> {
  const waits = new Map<number, Set<number>>();
  const free = Math.ceil(items / 10);
  let seed = 1;
  const below = (bound: number) => (seed = seed * 48271 % 0x7fffffff) % bound;
  for (let made = 0; made < links;) {
    const item = free + 1 + below(items - free);
    const earlier = waits.get(item) ?? new Set<number>();
    if (earlier.size < earlier.add(1 + below(item - 1)).size) made++;
    waits.set(item, earlier);
  }
  return waits;
}
