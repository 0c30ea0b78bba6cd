/**
 * `stepwell work` on 24 independent items in a repository of 2,000 files. It takes about four
 * minutes, since the agent sleeps. With `RALPHY` naming ralphy's program, that runs beside it.
 */
import { cpSync } from "node:fs";
import { join } from "pathe";
import { offline } from "../clients/agents.ts";
import { createWorkProject } from "../support/work_project.ts";
import { type Bench, type Command, type Figure, median, ratio, type Suite } from "./harness.ts";

const ITEMS = 24;
const FILES = 2000;
const SLEEP_SECONDS = 5;
const TITLES = Array.from({ length: ITEMS }, (_, index) => `Write part ${index + 1}`);

/** From a Markdown list, ralphy would take them one at a time. */
const RALPHY_TASKS = TITLES.map((title) => ({ title, completed: false, parallel_group: 1 }));

/** ralphy starts it as `claude`, and expects it to commit and to end on such a line. */
const AGENT = `#!/bin/sh
cat > /dev/null
sleep "$AGENT_SECONDS"
echo done > "part-$$.txt"
git add "part-$$.txt" && git commit --quiet --message "Write a part"
echo '{"type":"result","result":"Done","usage":{"input_tokens":1,"output_tokens":1}}'
`;

const BARE_GIT = `for n in $(seq ${ITEMS}); do
  git worktree add --quiet -b part "../bare-part" && echo done > "../bare-part/part-$n.txt" &&
  git -C ../bare-part add --all && git -C ../bare-part commit --quiet --message "Write a part" &&
  git merge --quiet part && git worktree remove ../bare-part && git branch --quiet -D part || exit 1
done`;

export const suite: Suite = async (bench) => {
  const timeIn = await prepare(bench);
  const work = (jobs: number, command = "claude"): Command => [
    ...bench.bundled,
    ...["work", "--command", command, "--jobs", String(jobs), "--apply"],
  ];
  const instant = work(1, 'echo done > "part-$STEPWELL_ITEM.txt"');
  const pairs = Array.from(
    { length: Math.min(3, bench.runs) },
    () => [timeIn(instant), timeIn(["sh", "-c", BARE_GIT])],
  );
  const perItem = (side: number) => median(pairs.map((pair) => pair[side]!)) / ITEMS;
  const figures = [
    ratio("the runner's own time for one item", [perItem(0), perItem(1)], {
      unit: "× bare git",
      atMost: 3,
    }),
    { ...speedUp("stepwell", (jobs) => timeIn(work(jobs))), atLeast: 3.4 },
  ];
  const ralphy = Deno.env.get("RALPHY");
  if (!ralphy) return figures;
  const peer = (jobs: number) =>
    offline([
      ralphy,
      "--fast",
      "--yaml",
      "tasks.yaml",
      "--parallel",
      "--max-parallel",
      String(jobs),
    ]);
  return [...figures, speedUp("ralphy, which runs no check", (jobs) => timeIn(peer(jobs)))];
};

function speedUp(name: string, time: (jobs: number) => number): Figure {
  const [one, four] = [time(1), time(4)];
  const note = `${(one / 1000).toFixed(1)} s / ${(four / 1000).toFixed(1)} s`;
  return { name: `4 jobs against 1: ${name}`, value: one / four, unit: "× as fast", note };
}

/** Gives a function that times a command in a fresh copy, in which all the parts must then be. */
async function prepare(bench: Bench): Promise<(command: Command) => number> {
  const [model, copy, home] = ["work-model", "work-copy", "work-home"].map((name) =>
    join(bench.scratch, name)
  ) as [string, string, string];
  const sources = Array.from({ length: FILES }, (_, index) => [
    `src/module-${index % 40}/file-${index}.js`,
    `export const value${index} = ${index};\n`.repeat(40),
  ]);
  await createWorkProject(model, {
    check: "true",
    files: {
      ...Object.fromEntries(sources),
      "tasks.yaml": JSON.stringify({ tasks: RALPHY_TASKS }),
    },
    items: TITLES.map((title) => ({ title, priority: "high" })),
  });
  Deno.mkdirSync(home);
  Deno.writeTextFileSync(join(home, "claude"), AGENT, { mode: 0o755 });
  const env = [
    `HOME=${home}`,
    `PATH=${home}:${Deno.env.get("PATH")}`,
    `AGENT_SECONDS=${SLEEP_SECONDS}`,
  ];
  return (command) => {
    cpSync(model, copy, { recursive: true });
    bench.run(["git", "status"], copy);
    const start = performance.now();
    bench.run(["env", ...env, ...command], copy);
    const ms = performance.now() - start;
    const parts = bench.run(["git", "ls-tree", "--name-only", "main"], copy).match(/^part-/gm);
    if (parts?.length !== ITEMS) {
      throw new Error(`${command.join(" ")} landed ${parts?.length ?? 0} parts`);
    }
    Deno.removeSync(copy, { recursive: true });
    return ms;
  };
}
