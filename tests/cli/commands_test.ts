import assert from "node:assert/strict";
import fs from "node:fs";
import { VERSION } from "../../src/base/version.ts";
import { B, BA, PA } from "../support/plans.ts";
import { isWindows, Project, run, STEPWELL } from "../support/project.ts";

/** Runs a command that must fail with this code, say why and what next, and write nothing. */
async function fails(project, args, code, message) {
  const before = project.snapshot();
  const result = await project.cli(...args);
  assert.deepEqual([result.code, result.stdout], [code, ""], result.stderr);
  assert.match(result.stderr, /^error: .+\n(?: {2}\S|\nUsage: )/);
  assert.match(result.stderr, message);
  assert.doesNotMatch(result.stderr, /\n\s+at |file:\/\//);
  assert.deepEqual(project.snapshot(), before);
}

Deno.test("a newcomer goes from an empty folder to an archived first phase", async () => {
  const project = Project.of();
  for (
    const args of [
      ["init"],
      ["add", "--title=Water the beans", "--priority", "HIGH", "-y"],
      [
        "plan-phase",
        "--phase",
        "Phase 1 — Garden",
        "--step",
        "1.1 Beans (H1)",
        "--step",
        "1.2 Rest",
        "-y",
      ],
      ["progress-update", "--phase", "1", "--step", "1.1", "--status", "wip", "--apply"],
      ["update", "H1", "--append", "- **Fix:** A hose.", "-y"],
      ["archive", "--id", "H1", "--note", "Watered", "-y"],
      [
        "progress-update",
        "--phase",
        "Garden",
        "--step",
        "1.1",
        "--step",
        "1.2",
        "--status",
        "done",
        "-y",
      ],
      ["validate"],
    ]
  ) {
    const { code, stderr } = await project.cli(...args);
    assert.deepEqual([code, stderr], [0, ""], args.join(" "));
  }
  assert.match(project.read(BA), /### \[x\] H1 — Water the beans — 🟠\n\n- \*\*Fix:\*\* A hose\./);
  assert.match(project.read(PA), /### Phase 1 — Garden/);
  assert.match(
    (await project.cli("show", "Phase 1")).stdout,
    /^Phase 1 — Garden {2}█{20} {2}2\/2\n/,
  );
  assert.match((await project.cli("init")).stdout, /already has its plan/);
});

Deno.test("--json has the schema first, and a write says whether it was applied", async () => {
  const project = Project.copy();
  const { stdout } = await project.cli("--json", "--root", project.root, "status");
  assert.match(
    stdout,
    /^\{\n {2}"schema": 2,\n {2}"needsYou": [^]*\n {2}"openByPriority": [^]*\}\n$/,
  );
  const before = project.read(B);
  const { changes, planId, ...plan } = await project.json("archive", "--id", "L2", "--note", "ok");
  assert.deepEqual(plan, {
    schema: 2,
    root: project.root,
    id: "L2",
    note: "ok",
    verdict: "unchecked",
    dryRun: true,
    applied: false,
  });
  assert.deepEqual([changes[0].file, changes[0].before, project.read(B)], [
    project.path(B),
    before,
    before,
  ]);
  const applied = await project.json(
    "archive",
    "L2",
    "--note",
    "ok",
    "--apply",
    "--plan-id",
    planId,
  );
  assert.deepEqual([applied.applied, applied.id, applied.verification.ok], [true, "L2", true]);
  assert.deepEqual([applied.written, project.read(B)], [
    [project.path(B), project.path(BA)],
    changes[0].after,
  ]);
});

Deno.test("the original's command lines keep their meaning", async () => {
  const project = Project.copy();
  const ids = async (...args) => (await project.json(...args)).items.map(({ id }) => id).join();
  assert.equal(
    await ids("backlog", "--priority", "low", "--priority", "KRITISCH,p5", "--open"),
    "K2,T1,T2",
  );
  assert.equal(await ids("--open", "false", "backlog"), "");
  assert.equal(await ids("ls", "--priority", "critical"), "K2");
  assert.equal(await ids("--section", "CRITICAL", "backlog", "--note", "unused", "--apply"), "K2");
  assert.equal((await project.json("progress", "--status", "running")).count, 1);
});

Deno.test("the root defaults to the nearest plan upward", async () => {
  const project = Project.copy();
  const { stdout } = await run(Deno.execPath(), [...STEPWELL, "show", "K2"], {
    cwd: project.path("docs/archive"),
  });
  assert.match(stdout, /^K2 🔴 Two members/);
});

Deno.test("validate exits with 1 on findings, and names file and line", async () => {
  const project = Project.copy();
  project.replace(B, "### [ ] L2", "### [x] L2");
  const line = project.read(B).split("\n").findIndex((text) => text.includes("[x] L2")) + 1;
  const [text, github, status] = await Promise.all(
    [["validate"], ["validate", "--format", "github"], ["status"]].map((args) =>
      project.cli(...args)
    ),
  );
  assert.deepEqual([text.code, github.code, status.code], [1, 1, 0]);
  assert.ok(text.stdout.startsWith(`BACKLOG.md:${line}: error NOT_ARCHIVED: L2 is ticked`));
  assert.ok(
    github.stdout.startsWith(`::error file=BACKLOG.md,line=${line},title=NOT_ARCHIVED::L2 is`),
  );
  assert.match(github.stdout, /\n::warning file=PROGRESS\.md,line=\d+,title=PHASE_PLANNED::/);
});

Deno.test("a mistake in the call exits with 2", async () => {
  const project = Project.copy();
  await Promise.all([
    fails(project, ["stauts"], 2, /Did you mean status\?/),
    fails(project, ["close", "K2"], 2, /Did you mean done\?/),
    fails(project, ["next"], 2, /Did you mean start\?/),
    fails(project, ["add", "--titel", "x"], 2, /Did you mean --title\?/),
    fails(project, ["add", "--title", "--apply"], 2, /missing value for --title/),
    fails(project, ["add", "x", "--priority", "urgent"], 2, /expected one of 🔴.*critical, high/),
    fails(project, ["archive"], 2, /missing --id/),
    fails(project, ["status", "now"], 2, /unexpected word "now"/),
    fails(project, ["archive", "K2", "--locale", "fr"], 2, /one of en, de/),
    fails(project, ["tag", "renme"], 2, /Did you mean rename\?/),
    fails(project, ["--json"], 2, /missing command/),
  ]);
});

Deno.test("bad input exits with 1, and names the cause and the next step", async () => {
  const [demo, latin, halved] = [Project.copy(), Project.copy(), Project.copy()];
  latin.write(B, Uint8Array.of(0x23, 0x20, 0xe4, 0x0a));
  fs.rmSync(halved.path(PA));
  const add = ["add", "x", "--priority", "low", "--apply", "--json"];
  await Promise.all([
    fails(
      demo,
      ["archive", "k99", "--apply"],
      1,
      /unknown open item id: K99\n.*lists the open items/,
    ),
    fails(demo, ["show", "H99"], 1, /unknown item id: H99\n.*stepwell backlog/),
    fails(
      demo,
      "progress-update --phase 2 --step 2.3 --status done --checkpoint zz".split(" "),
      1,
      /invalid checkpoint/,
    ),
    fails(Project.of(), add, 1, /has no STEPWELL plan\n.*stepwell init/),
    fails(demo, [...add, "--root", "nowhere"], 1, /nowhere is no folder/),
    fails(halved, add, 1, /missing required file: docs\/archive\/PROGRESS_ARCHIVE\.md/),
    fails(latin, add, 1, /BACKLOG\.md: it is not UTF-8\n.*Save it as UTF-8/),
  ]);
  assert.deepEqual([...fs.readFileSync(latin.path(B))], [0x23, 0x20, 0xe4, 0x0a]);
});

Deno.test("a file past the limit is refused by name", async () => {
  const project = Project.copy();
  const size = 64 * 1024 * 1024 + 1;
  fs.truncateSync(project.path(BA), size);
  const { code, stderr } = await project.cli("archive", "L2", "--apply");
  assert.match(stderr, /^error: .*BACKLOG_ARCHIVE\.md is past the limit of 64 MiB.*\n {2}Split it/);
  assert.deepEqual([code, fs.statSync(project.path(BA)).size], [1, size]);
});

Deno.test("--version and --help", async () => {
  const project = Project.of();
  const [version, short, overview, add] = await Promise.all(
    [["--version"], ["--help"], ["help", "--all"], ["help", "add"]].map((args) =>
      project.cli(...args)
    ),
  );
  assert.equal(version.stdout, `${VERSION}\n`);
  const lines = short.stdout.trimEnd().split("\n");
  assert.ok(lines.length < 24 && lines.every((line) => line.length <= 80), short.stdout);
  const named = short.stdout.match(/(?<=^ {2})\w+/gm);
  assert.deepEqual(named.slice(0, 5), ["add", "start", "note", "done", "status"]);
  assert.match(overview.stdout, /\n {2}plan-phase +Plan a new phase/);
  assert.match(overview.stdout, /\n {2}setup git +[A-Z][^]*\n {2}setup … +claude, cursor/);
  assert.match(add.stdout, /--depends-on IDS[^]*Examples\n {2}stepwell add /);
});

Deno.test("colour needs a terminal or FORCE_COLOR, and users' text never steers the terminal", async () => {
  const project = Project.fresh();
  await project.apply("add", { title: "a\x1b]0;x\x07b", priority: "high" });
  const print = async (env) =>
    (await run(Deno.execPath(), [...STEPWELL, "backlog"], { cwd: project.root, env })).stdout;
  assert.equal(await print({ NO_COLOR: "" }), "H1  🟠  a\uFFFD]0;x\uFFFDb  ready\n1 item\n");
  assert.equal(await print({ FORCE_COLOR: "1" }), "H1  🟠  a\uFFFD]0;x\uFFFDb  ready\n1 item\n");
  assert.ok((await print({ NO_COLOR: "", FORCE_COLOR: "1" })).startsWith("\x1b[36mH1\x1b[39m"));
});

Deno.test({
  name: "a closed pipe is no error",
  ignore: isWindows,
  async fn() {
    const project = Project.fresh();
    await project.apply("add", { title: "Long", priority: "high", text: "line\n".repeat(100_000) });
    const script = 'set -o pipefail; "$@" show H1 | head -n 1';
    const result = await run("bash", ["-c", script, "-", Deno.execPath(), ...STEPWELL], {
      cwd: project.root,
    });
    assert.deepEqual(result, { code: 0, stdout: "H1 🟠 Long\n", stderr: "" });
  },
});

Deno.test("validate finds a conflict in the views, and a lone commit message is remarked on", async () => {
  const project = Project.copy();
  project.write(".stepwell/views.json", "{\n<<<<<<< ours\n=======\n>>>>>>> theirs\n}\n");
  assert.match(
    (await project.cli("validate")).stdout,
    /^\.stepwell.views\.json:2: error CONFLICT_MARKER/,
  );
  const { warnings, commit } = await project.apply("archive", { id: "L2", commitMessage: "Done" });
  assert.deepEqual([warnings, commit], [
    ["A commit message alone commits nothing; add --commit."],
    undefined,
  ]);
});
