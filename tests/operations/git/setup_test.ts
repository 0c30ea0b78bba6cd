import assert from "node:assert/strict";
import fs from "node:fs";
import { VERSION } from "../../../src/base/version.ts";
import { commandFor, selfCommand } from "../../../src/host/self.ts";
import { driverConfig } from "../../../src/reconcile/driver_settings.ts";
import { tryGit } from "../../git/support.ts";
import { isWindows, Project, run } from "../../support/project.ts";

Deno.test("setup git previews, changes nothing twice, and takes itself out", async () => {
  const project = Project.copy();
  const attributes = "*.png binary\r\n*.md merge=union\r\n";
  project.write(".gitattributes", attributes);
  await project.commit();
  project.write(".git/hooks/post-merge", "#!/bin/sh\n");
  const state =
    () => [project.snapshot(), project.read(".git/config"), project.read(".git/hooks/post-merge")];
  const before = state();

  const preview = await project.call("setup git");
  assert.deepEqual([preview.changes.length, preview.config.length], [1, 3]);
  assert.deepEqual(state(), before);

  await project.apply("setup git", { planId: preview.planId });
  assert.ok(project.read(".gitattributes").startsWith(attributes));
  assert.doesNotMatch(project.read(".gitattributes"), /(?<!\r)\n/);
  const paths = ["docs/archive/BACKLOG_ARCHIVE.p2.md", "README.md", "other/BACKLOG.md"];
  const merges = await project.git("check-attr", "merge", ...paths);
  assert.deepEqual(merges.match(/\w+$/gm), ["stepwell", "union", "union"]);
  assert.deepEqual(await project.apply("setup git"), { applied: true, written: [], config: [] });

  await project.apply("setup git", { remove: true });
  assert.deepEqual(state(), before);
});

Deno.test("removing the driver from one plan leaves it to the repository's other plan", async () => {
  const top = await Project.copy().commit();
  fs.cpSync(Project.copy().root, top.path("inner"), { recursive: true });
  const inner = Object.assign(new Project(), { root: top.path("inner") });
  for (const plan of [top, inner]) await plan.apply("setup git");
  await inner.apply("setup git", { remove: true });
  assert.equal(fs.existsSync(inner.path(".gitattributes")), false);
  assert.equal((await tryGit(top, "config", "merge.stepwell.driver")).code, 0);
  await top.apply("setup git", { remove: true });
  assert.equal((await tryGit(top, "config", "merge.stepwell.driver")).code, 1);
});

Deno.test("setup git outside a repository says so", async () => {
  await assert.rejects(Project.copy().apply("setup git"), { code: "NOT_A_GIT_REPO" });
});

Deno.test(
  "git starts a driver whose path has quotes and percent signs",
  { ignore: isWindows },
  async () => {
    const project = Project.of({ ".gitattributes": "a merge=stepwell\n", a: "base\n" });
    const program = project.path(`it's 100%A "$x" ; y`);
    fs.writeFileSync(program, '#!/bin/sh\necho "$1" > "$4"\n', { mode: 0o755 });
    await project.commit();
    for (const branch of ["one", "two"]) {
      await project.git("switch", "-c", branch, "main");
      project.write("a", `${branch}\n`);
      await project.commit();
    }
    await project.git(
      "config",
      "merge.stepwell.driver",
      driverConfig([program])["merge.stepwell.driver"],
    );
    await project.git("merge", "--no-edit", "one");
    assert.equal(project.read("a"), "merge-driver\n");
  },
);

Deno.test("selfCommand starts stepwell from any folder", async () => {
  const [program, ...args] = selfCommand();
  const { stdout } = await run(program, [...args, "--version"], { cwd: new Project().root });
  assert.equal(stdout.trim(), VERSION);
});

Deno.test("commandFor knows each way of installing stepwell", () => {
  const command = (runtime, entry) => commandFor({ runtime, execPath: runtime, entry }).join(" ");
  assert.equal(command("binary", "/tmp/deno-compile/main.js"), "binary");
  assert.equal(command("node", "/lib/stepwell/main.js"), "node /lib/stepwell/main.js");
  assert.equal(command("node", "/.npm/_npx/1/main.js"), "node /.npm/_npx/1/main.js");
  assert.equal(
    command("deno", "npm:stepwell"),
    `deno run -A --quiet --no-config npm:stepwell@${VERSION}`,
  );
  assert.equal(
    command("deno", "https://registry.example/@stepwell/cli/1.2.3/src/main.ts"),
    "deno run -A --quiet --no-config jsr:@stepwell/cli@1.2.3",
  );
});

Deno.test("setup git offers to take the stamp out, and does so only when asked", async () => {
  const titles = {
    "# Open items (As of: 2026-12-14T09:30)": "# Open items",
    "\uFEFF# Offen (Stand: 261214/0930": "\uFEFF# Offen",
    "# Open items — As of: 12/2026": "# Open items",
    "# Open items (v2, As of: 2026-12-14) draft": "# Open items (v2) draft",
  };
  const project = await Project.copy().commit();
  const rest = project.read("BACKLOG.md").replace(/^.*/, "");
  for (const [stamped, bare] of Object.entries(titles)) {
    project.write("BACKLOG.md", stamped + rest);
    assert.equal((await project.call("setup git")).hasStamp, true);
    await project.apply("setup git");
    assert.equal(project.read("BACKLOG.md"), stamped + rest);
    await project.apply("setup git", { dropStamp: true });
    assert.equal(project.read("BACKLOG.md"), bare + rest);
    assert.equal((await project.call("setup git")).hasStamp, undefined);
  }
});
