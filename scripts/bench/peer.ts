/** stepwell beside Backlog.md: the same jobs on the same open items, taking turns. Ours has as many archived ones too. */
import { connect, type McpSession } from "../support/mcp_client.ts";
import { installPeer, PEER_VERSION, peerProject } from "./backlog_md.ts";
import { type Bench, type Command, type Figure, median, type Suite } from "./harness.ts";
import { generatedItem } from "./projects.ts";

type Pair<T> = [ours: T, peers: T];
type Call = [tool: string, input: Record<string, unknown>];

interface Job {
  args: Pair<string[]>;
  calls: Pair<Call>;
  /** What both must print, lest one be quick by doing nothing. */
  expected: RegExp;
}

/** Both programs, each with its project of one size. */
interface Match {
  bench: Bench;
  items: number;
  runs: number;
  sides: Pair<{ command: Command; server: Command; cwd: string }>;
}

/** The peer takes seconds for each command on large projects, so those get fewer runs. */
const MOST_RUNS = new Map([[100, 5], [1000, 21], [10_000, 1]]);
/** The size at which the bounds hold. */
const BOUND_AT = 1000;

const NUMBER = 49;
const { id, title } = generatedItem(NUMBER);
const peerId = `TASK-${NUMBER}`;
const query = "thumbnail importer";
const added = { title: "A new item", priority: "high" };
const note = "Seen again today.";

/** Reads come first, so that they see the project as it was generated. */
const JOBS: Record<string, Job> = {
  list: {
    args: [["backlog"], ["task", "list", "--plain"]],
    // Our replies are paged at a size that clients accept, so both are asked for one page.
    calls: [["backlog_list", { limit: 50 }], ["task_list", { limit: 50 }]],
    expected: /, part \d+/,
  },
  show: {
    args: [["show", id], ["task", "view", peerId, "--plain"]],
    calls: [["backlog_show", { id }], ["task_view", { id: peerId }]],
    expected: new RegExp(title),
  },
  search: {
    args: [["search", query, "--limit", "10"], ["search", query, "--limit", "10", "--plain"]],
    calls: [["docs_search", { query, limit: 10 }], ["task_search", { query, limit: 10 }]],
    expected: /thumbnail in the/,
  },
  edit: {
    args: [["update", id, "--append", note, "--apply"], [
      "task",
      "edit",
      peerId,
      "--append-notes",
      note,
    ]],
    calls: [
      ["backlog_update", { id, append: note, dryRun: false }],
      ["task_edit", { id: peerId, notesAppend: [note] }],
    ],
    expected: new RegExp(`${id}|${peerId}`),
  },
  add: {
    args: [
      ["add", "--title", added.title, "--priority", added.priority, "--apply"],
      ["task", "create", added.title, "--priority", added.priority],
    ],
    calls: [["backlog_add", { ...added, dryRun: false }], ["task_create", added]],
    expected: /\b(?:H|TASK-)\d{2,}/,
  },
};

export const suite: Suite = async (bench) => {
  const peer = installPeer(bench);
  // Node reads the certificates that this names at each start, which few users have it do.
  Deno.env.delete("NODE_EXTRA_CA_CERTS");
  const figures: Figure[] = [];
  for (const [items, mostRuns] of MOST_RUNS) {
    const ours = bench.project({ open: items, archived: items });
    bench.run(["git", "init"], ours);
    const match: Match = {
      bench,
      items,
      runs: Math.min(bench.runs, mostRuns),
      sides: [
        {
          command: bench.bundled,
          server: [...bench.bundled, "mcp", "--tools", "loop"],
          cwd: ours,
        },
        { command: [peer], server: [peer, "mcp", "start"], cwd: peerProject(bench, peer, items) },
      ],
    };
    const measured = [
      ...await commands(match),
      await serverStart(match),
      ...await warmCalls(match),
    ];
    figures.push(...measured.map(({ atLeast, atMost, ...figure }) => ({
      ...figure,
      name: `${items.toLocaleString("en")} items: ${figure.name}`,
      ...items === BOUND_AT && { atLeast, atMost },
    })));
  }
  return figures;
};

async function commands({ bench, sides, runs }: Match): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, { args, expected }] of Object.entries(JOBS)) {
    const timed = both((side) => ({
      ...sides[side],
      command: [...sides[side].command, ...args[side]],
    }));
    // This run also warms the caches for those that are timed.
    const memory = both((side) => bench.peakMemory(timed[side]));
    const onNode = { ...timed[0], command: [...bench.onNode, ...args[0]] };
    const [deno, peers, node] = await medians(
      runs,
      [...timed, onNode].map(({ command, cwd }) => () =>
        expecting(expected, bench.run(command, cwd))
      ),
    );
    figures.push(
      lead(`${name}, on Deno`, [deno!, peers!], { unit: "ms", atLeast: 10 }),
      lead(`${name}, on Node`, [node!, peers!], { unit: "ms", atLeast: 10 }),
      lead(`${name}, peak memory`, memory, { unit: "MB" }),
    );
  }
  return figures;
}

/** From starting the process to having its tools. */
async function serverStart({ sides, runs }: Match): Promise<Figure> {
  const times = both((): number[] => []);
  for (let run = -1; run < runs; run++) {
    for (const [side, { server, cwd }] of sides.entries()) {
      const start = performance.now();
      await using mcp = await connect(server, { cwd, env: Deno.env.toObject() });
      await mcp.client.listTools();
      if (run >= 0) times[side]!.push(performance.now() - start);
    }
  }
  return lead("MCP start", times.map(median), { unit: "ms", atLeast: 2 });
}

async function warmCalls({ sides, runs, items }: Match): Promise<Figure[]> {
  const env = Deno.env.toObject();
  await using ours = await connect(sides[0].server, { cwd: sides[0].cwd, env });
  await using peers = await connect(sides[1].server, { cwd: sides[1].cwd, env });
  const sessions: Pair<McpSession> = [ours, peers];
  const bytes = (text: string) => new TextEncoder().encode(text).length;
  const figures: Figure[] = [];
  const sizes = [lead(
    "tools/list, size",
    await Promise.all(
      sessions.map(async ({ client }) => bytes(JSON.stringify(await client.listTools()))),
    ),
    { unit: "bytes" },
  )];
  for (const [name, { calls, expected }] of Object.entries(JOBS)) {
    const actions = both((side) => async () =>
      expecting(expected, await sessions[side].text(...calls[side]))
    );
    const replies = [await actions[0](), await actions[1]()];
    figures.push(
      lead(`warm MCP ${name}`, await medians(runs, actions), { unit: "ms", atLeast: 10 }),
    );
    const atLeast = name === "list" || name === "search" ? 1 : undefined;
    sizes.push(
      lead(`MCP ${name}, size of the reply`, replies.map(bytes), { unit: "bytes", atLeast }),
    );
  }
  return items === BOUND_AT ? [...figures, ...sizes] : figures;
}

/** Each action's median time in ms. Unlike `bench.time`, it runs none of them to warm up. */
async function medians(runs: number, actions: readonly (() => unknown)[]): Promise<number[]> {
  const samples = actions.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, action] of actions.entries()) {
      const start = performance.now();
      await action();
      samples[index]!.push(performance.now() - start);
    }
  }
  return samples.map(median);
}

/** How many times ours goes into the peer's; below 1, the peer is ahead. */
function lead(
  name: string,
  [ours, peers]: readonly number[],
  { unit, atLeast }: Pick<Figure, "unit" | "atLeast">,
): Figure {
  return {
    name,
    value: peers! / ours!,
    unit: unit === "ms" ? "× faster" : "× (peer ÷ ours)",
    atLeast,
    note: `${shown(ours!)} ${unit}; Backlog.md ${PEER_VERSION}: ${shown(peers!)} ${unit}`,
  };
}

function both<T>(make: (side: 0 | 1) => T): Pair<T> {
  return [make(0), make(1)];
}

function expecting(expected: RegExp, output: string): string {
  if (expected.test(output)) return output;
  throw new Error(`Expected ${expected} in: ${output.slice(0, 500)}`);
}

function shown(value: number): string {
  return value.toFixed(value < 10 ? 1 : 0);
}
