import assert from "node:assert/strict";
import fs from "node:fs";
import { add, tryGit } from "../../git/support.ts";
import { Project, run, STEPWELL } from "../../support/project.ts";

async function worktrees() {
  const main = await Project.copy().commit("start");
  return { main, branch: await main.worktree("feature") };
}

const pull = (project) => project.apply("sync", { direction: "pull" });
const push = (project) => project.apply("sync", { direction: "push" });
const addByHand = (project, title) =>
  project.replace("BACKLOG.md", "### [ ] H6", `### [ ] H7 — ${title} — 🟠\n\n### [ ] H6`);

Deno.test("sync pull merges the plan without setup git, and push then moves the trunk", async () => {
  const { main, branch } = await worktrees();
  addByHand(branch, "Branch");
  await branch.apply("archive", { id: "T1" });
  await branch.apply("plan-phase", { phase: "3", steps: [{ step: "3.4", name: "Do (H7)" }] });
  branch.write("src/mail/send.ts", "queue\n");
  await branch.commit("branch work");
  addByHand(main, "Trunk");
  await main.apply("archive", { id: "T2" });
  main.write("README.md", "text\n");
  await main.commit();

  const status = await branch.call("workstream_sync", { direction: "status" });
  const { path: _, lastCommitIso, ...own } = status.worktrees[1];
  const overlap = ["BACKLOG.md", "docs/archive/BACKLOG_ARCHIVE.md"];
  assert.deepEqual([status.trunk, status.current, status.worktrees.length], ["main", "feature", 2]);
  assert.ok(Date.parse(lastCommitIso) > 0);
  assert.deepEqual(own, {
    branch: "feature",
    dirty: false,
    ahead: 1,
    behind: 1,
    lastSubject: "branch work",
    overlap,
    predictedOverlap: [{ path: "src/mail/send.ts", openItems: ["H5"] }],
    idCollisions: ["H7"],
  });
  const names = { ok: true, branch: "feature", trunk: "main" };
  assert.deepEqual(await branch.call("sync", { direction: "pull" }), {
    ...names,
    direction: "pull",
    dryRun: true,
    behind: 1,
    files: ["BACKLOG.md", "README.md", overlap[1]],
    overlap,
  });
  assert.equal((await branch.call("sync", { direction: "push" })).preconditionMet, false);
  assert.equal((await push(branch)).error.code, "STALE_BRANCH");

  const pulled = await pull(branch);
  assert.deepEqual([pulled.fastForward, pulled.mergedFiles, pulled.validation.ok], [
    false,
    4,
    true,
  ]);
  assert.deepEqual(pulled.renumbered, [{ from: "H7", to: "H8" }]);
  assert.match(
    branch.read("BACKLOG.md"),
    /H8 — Branch — 🟠\n- \*\*Formerly:\*\* H7\n\n.*H7 — Trunk/,
  );
  assert.match(branch.read("PROGRESS.md"), /\| Do \(H8\) \|/);
  assert.equal(await branch.git("status", "--porcelain"), "");
  assert.deepEqual((await branch.apply("repair")).changes, []);

  main.write("README.md", "edited\n");
  assert.equal((await push(branch)).error.code, "TRUNK_DIRTY");
  await main.git("restore", ".");
  assert.equal((await push(branch)).ok, true);
  assert.deepEqual(main.snapshot(), branch.snapshot());
  assert.equal((await push(main)).error.code, "ON_TRUNK_BRANCH");
});

Deno.test("sync pull fast-forwards, and has nothing to do a second time", async () => {
  const { main, branch } = await worktrees();
  await add(main, "New", { commit: true });
  for (const mergedFiles of [1, 0]) {
    const result = await pull(branch);
    assert.deepEqual([result.fastForward, result.mergedFiles], [true, mergedFiles]);
  }
});

Deno.test("sync pull keeps the line ends of a checkout with autocrlf, in a subfolder", async () => {
  const top = new Project();
  fs.cpSync(Project.copy().root, top.path("app"), { recursive: true });
  await top.commit();
  await top.git("config", "core.autocrlf", "true");
  const [main, branch] = [top, await top.worktree("feature")]
    .map((tree) => Object.assign(new Project(), { root: tree.path("app") }));
  await add(main, "One", { commit: true });
  await add(branch, "Two", { commit: true });
  assert.equal((await pull(branch)).ok, true);
  assert.match(branch.read("BACKLOG.md"), /H8 — Two — 🟠\r\n\r\n### \[ \] H7 — One/);
  assert.equal(await branch.git("status", "--porcelain"), "");
});

for (const [path, from] of [["BACKLOG.md", "agent-1"], ["code.txt", "old"]]) {
  Deno.test(`a pull that conflicts in ${path} is taken back`, async () => {
    const main = Project.copy();
    main.write("code.txt", "old\n");
    const branch = await (await main.commit()).worktree("feature");
    for (const [project, word] of [[main, "agent-3"], [branch, "agent-4"]]) {
      project.replace(path, from, word);
      await add(project, word);
      await project.commit();
    }
    const before = branch.snapshot();
    const { code, stdout } = await branch.cli("sync", "pull", "--apply", "--json");
    const { direction, dryRun, error } = JSON.parse(stdout);
    assert.deepEqual([code, direction, dryRun], [1, "pull", false]);
    assert.deepEqual([error.code, error.files], ["MERGE_CONFLICT", [path]]);
    assert.deepEqual(branch.snapshot(), before);
    assert.notEqual((await tryGit(branch, "rev-parse", "--verify", "MERGE_HEAD")).code, 0);
  });
}

Deno.test("sync names what stands in its way", async () => {
  assert.equal((await pull(Project.copy())).error.code, "NOT_A_GIT_REPO");
  const { main, branch } = await worktrees();
  main.write("new.txt", "trunk\n");
  await main.commit();
  await branch.commit();
  branch.write("new.txt", "untracked\n");
  assert.equal((await pull(branch)).error.code, "MERGE_REFUSED");
  assert.equal(branch.read("new.txt"), "untracked\n");
  await add(branch, "Uncommitted");
  assert.deepEqual((await pull(branch)).error.files, ["BACKLOG.md"]);
  assert.equal((await push(branch)).error.code, "DIRTY_TREE");
  await branch.git("switch", "--detach");
  assert.equal((await pull(branch)).error.code, "DETACHED_HEAD");

  const options = { cwd: main.root, env: { PATH: new Project().root } };
  const { stdout } = await run(Deno.execPath(), [...STEPWELL, "sync", "status", "--json"], options);
  assert.equal(JSON.parse(stdout).error.code, "GIT_MISSING");
});

Deno.test("sync status lists leftover worktrees", async () => {
  const { main, branch } = await worktrees();
  const husk = await main.worktree("husk");
  fs.rmSync(husk.read(".git").replace("gitdir: ", "").trim(), { recursive: true });
  fs.rmSync(branch.root, { recursive: true });
  const status = await main.call("sync", { direction: "status" });
  assert.deepEqual([status.husks, status.prunable], [[husk.root], [branch.root]]);
  assert.equal(status.worktrees.length, 1);
});

Deno.test("sync pull refuses a trunk whose plan is not UTF-8", async () => {
  const { main, branch } = await worktrees();
  await add(branch, "A replacement character, \uFFFD, is sound UTF-8", { commit: true });
  fs.appendFileSync(main.path("PROGRESS.md"), new Uint8Array([0xe4, 0x0a]));
  await main.commit();
  const { error } = await pull(branch);
  assert.deepEqual([error.code, error.files], ["MERGE_REFUSED", ["PROGRESS.md"]]);
});

Deno.test("sync pull after a squash keeps finished what the branch has finished since", async () => {
  const { main, branch } = await worktrees();
  const { id } = await add(branch, "Squashed");
  await branch.commit();
  await main.git("merge", "--squash", "feature");
  await main.commit("squash");
  await branch.apply("archive", { id, commit: true });
  const before = branch.snapshot();
  assert.equal((await pull(branch)).ok, true);
  assert.deepEqual(branch.snapshot(), before);
});

Deno.test("a Location names its own file or folder, and none whose name only starts so", async () => {
  const main = Project.fresh();
  await main.apply("add", { title: "Mail", text: "- **Location:** `src/mail/`, `src/api.ts`" });
  await main.commit("start");
  const branch = await main.worktree("feature");
  for (const file of ["mail/send.ts", "mailbox/list.ts", "api.ts", "api.tsx"]) {
    branch.write(`src/${file}`, "code\n");
  }
  await branch.commit();
  const { worktrees } = await branch.call("sync", { direction: "status" });
  assert.deepEqual(worktrees[1].predictedOverlap, [
    { path: "src/api.ts", openItems: ["M1"] },
    { path: "src/mail/send.ts", openItems: ["M1"] },
  ]);
});
