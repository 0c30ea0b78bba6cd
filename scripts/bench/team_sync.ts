import { join } from "pathe";
import { makeCommits } from "../../src/git/commits.ts";
import { Project } from "../../src/mod.ts";
import { type Bench, type Figure, ratio } from "./harness.ts";

const TRUNK_COMMITS = 2000;
const USER = { name: "bench", email: "bench@example.invalid", date: "1800000000 +0000" };
const GIT = ["git", "-c", `user.name=${USER.name}`, "-c", `user.email=${USER.email}`];

/** `team sync` with 100 items that wait to land, against 10. */
export async function syncOfMany(bench: Bench): Promise<Figure> {
  const command = [...bench.bundled, "team", "sync", "--apply"];
  const times = await bench.time({
    few: { command, cwd: await waiting(bench, 10) },
    many: { command, cwd: await waiting(bench, 100) },
  });
  return ratio("`team sync` with 100 waiting items over 2,000 commits", [times.many, times.few], {
    unit: "× with 10",
    atMost: 2,
  });
}

/** Each item has a branch and a pull request, and every other one a commit after `done`. */
async function waiting(bench: Bench, count: number): Promise<string> {
  const root = join(bench.scratch, `waiting-${count}`);
  const git = (...args: string[]) => bench.run([...GIT, ...args], root);
  const commit = (path: string, text: string) => {
    Deno.writeTextFileSync(join(root, path), text);
    git("add", "--all");
    git("commit", "--quiet", `--message=Write ${path}`);
  };
  Deno.mkdirSync(root);
  git("init", "--quiet", "--bare", "--initial-branch=main", `${root}.git`);
  git("init", "--quiet", "--initial-branch=main");
  git("remote", "add", "origin", `${root}.git`);
  const project = new Project(root);
  await project.call("init", { dryRun: false });
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  for (const number of numbers) {
    await project.add({ title: `Item ${number}`, priority: "high", dryRun: false });
  }
  commit("code.txt", "start\n");
  await project.call("team init", { dryRun: false });
  commit("code.txt", "shared\n");
  git("push", "--quiet", "origin", "main");
  for (const number of numbers) {
    git("switch", "--quiet", "--create", `work-${number}`, "main");
    commit(`file-${number}.txt`, `item ${number}\n`);
    await project.call("done", { id: `H${number}`, offline: true, dryRun: false });
    if (number % 2) commit(`file-${number}.txt`, `item ${number}, after review\n`);
  }
  const commits = Array.from({ length: TRUNK_COMMITS }, (_, index) => ({
    message: `Change ${index}`,
    files: [{ path: `file-${index % 400}.txt`, after: `version ${index}\n` }],
  }));
  const parent = git("rev-parse", "main").trim();
  await makeCommits(root, commits, { parent, ref: "refs/heads/main", user: USER });
  const requests = numbers.map((number) => `work-${number}:refs/pull/${number}/head`);
  git("push", "--quiet", "origin", "refs/heads/*", ...requests);
  await project.call("team sync", { dryRun: false });
  return root;
}
