import { join } from "pathe";
import { Project } from "../../src/mod.ts";
import { serveGit } from "../support/git_server.ts";
import { type Bench, type Figure, median, ratio, type Suite } from "./harness.ts";
import { syncOfMany } from "./team_sync.ts";

const SIZE = { open: 1000, archived: 1000 };
const ADD = ["add", "--title", "A new item", "--priority", "high", "--apply"];
const GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"];
/** How many clones write at once, and how many writes each makes. */
const CROWDS = [[2, 6], [8, 2], [32, 1]] as const;

/** A shared plan of 1,000 open and 1,000 archived items, beside the same plan unshared. */
export const suite: Suite = async (bench) => {
  const [plain, unshared, shared] = [published(bench), published(bench), published(bench)];
  bench.run([...bench.bundled, "team", "init", "--apply"], shared);
  const config = join(shared, ".stepwell/config.json");
  const { team } = JSON.parse(Deno.readTextFileSync(config));
  Deno.writeTextFileSync(config, JSON.stringify({ team: { ...team, maxAgeSeconds: 3600 } }));
  bench.run([...GIT, "add", "--all"], shared);
  bench.run([...GIT, "commit", "--quiet", "--message=Share"], shared);
  bench.run([...GIT, "push", "--quiet"], shared);

  const edit = () => Deno.writeTextFileSync(join(plain, "BACKLOG.md"), "Text\n", { append: true });
  const times = await bench.time({
    commit: {
      command: [...GIT, "commit", "--quiet", "--all", "--message=Edit"],
      cwd: plain,
      prepare: edit,
    },
    push: { command: [...GIT, "push", "--quiet"], cwd: plain },
    write: { command: [...bench.bundled, ...ADD], cwd: unshared },
    sharedWrite: { command: [...bench.bundled, ...ADD], cwd: shared },
    read: { command: [...bench.bundled, "status"], cwd: unshared },
    sharedRead: { command: [...bench.bundled, "status"], cwd: shared },
  });
  const byHand = times.commit + times.push + times.write;
  return [
    ratio("A shared write", [times.sharedWrite, byHand], {
      unit: "× commit, push and unshared write",
      atMost: 2,
    }),
    ratio("A fresh read", [times.sharedRead, times.read], { unit: "× unshared", atMost: 1.2 }),
    await syncOfMany(bench),
    ...await crowds(bench, `${shared}.git`),
  ];
};

/** A project that is pushed to a bare repository beside it. */
function published(bench: Bench): string {
  const root = bench.project(SIZE);
  for (
    const args of [
      ["init", "--quiet", "--bare", "--initial-branch=main", `${root}.git`],
      ["init", "--quiet", "--initial-branch=main"],
      ["add", "--all"],
      ["commit", "--quiet", "--message=Start"],
      ["remote", "add", "origin", `${root}.git`],
      ["push", "--quiet", "--set-upstream", "origin", "main"],
    ]
  ) bench.run([...GIT, ...args], root);
  return root;
}

/** The clones share this process, which spares the machine 32 of them. Each runs its own git. */
async function crowds(bench: Bench, remote: string): Promise<Figure[]> {
  await using server = await serveGit([remote], { roundTripMs: 100 });
  const clones: Project[] = [];
  const add = async (clone: Project) => {
    const start = performance.now();
    const result = await clone.add({ title: "A new item", priority: "high", dryRun: false });
    if (!result.applied || result.unsent) throw new Error("a write was not sent");
    return performance.now() - start;
  };
  const figures: Figure[] = [];
  for (const [size, writes] of CROWDS) {
    while (clones.length < size) {
      const root = join(bench.scratch, `clone-${clones.length}`);
      bench.run([...GIT, "clone", "--quiet", remote, root]);
      clones.push(new Project(root));
      await clones.at(-1)!.call("team status");
      bench.run([...GIT, "remote", "set-url", "origin", server.urlOf(remote)], root);
    }
    if (figures.length === 0) {
      const ms = await add(clones[0]!);
      const note = `${ms.toFixed(0)} ms at a round trip of 100 ms`;
      figures.push({
        name: "An uncontended write",
        value: server.connections,
        unit: "push or fetch",
        atMost: 1,
        note,
      });
    }
    const start = performance.now();
    const waits = (await Promise.all(clones.map(async (clone) => {
      const own: number[] = [];
      while (own.length < writes) own.push(await add(clone));
      return own;
    }))).flat();
    const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
    figures.push({
      name: `${size} clones at once, round trip of 100 ms`,
      value: waits.length * 1000 / (performance.now() - start),
      unit: "writes/s",
      note: `${waits.length} writes; the median took ${seconds(median(waits))}, the longest ${
        seconds(Math.max(...waits))
      }`,
    });
  }
  return figures;
}
