/** What the runner must never lose, and what it must never land unseen. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { CheckedOutBranch } from "../../src/git/checked_out_branch.ts";
import { ProcessTrees } from "../../src/process/process_trees.ts";
import { runProcess } from "../../src/process/run_process.ts";
import { findProgram } from "../../src/process/launch.ts";
import { Project } from "../support/project.ts";
import { GOOD, Shop, stages, test } from "./support.ts";

const WORK = ".stepwell/work.yaml";
const SETTINGS = "expect: passed\npatience: 0.1\n";

function reasons({ jobs }) {
  return Object.fromEntries(
    jobs.map(({ id, stage, reason }) => [id, reason ? `${stage}: ${reason.split(";")[0]}` : stage]),
  );
}

function writeProgram(project, path, script) {
  project.write(path, `#!/bin/sh\n${script}\n`);
  fs.chmodSync(project.path(path), 0o755);
}

async function sh(project, script) {
  const { success, stderr } = await new Deno.Command("sh", {
    args: ["-ec", script],
    cwd: project.root,
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
}

/** The main folder's branch, and its move to the commit that the script makes. */
async function moveBy(project, script) {
  await sh(
    project,
    `git switch -qc next; ${script}; git add -Af; git commit -qm next; git switch -q main`,
  );
  const [from, to, codeTree] = (await project.git("rev-parse", "main", "next", "next^{tree}"))
    .split("\n");
  const branch = new CheckedOutBranch(project.root, project.path(".git"), "main");
  return { branch, move: { from, to, codeTree, indexFiles: () => [], after() {} } };
}

test("a landing waits for each ignored file that git would delete or overwrite", async () => {
  const project = await Project.of({ ".gitignore": "*.local\n", "a/old": "1", "b/old": "2" })
    .commit();
  const { branch, move } = await moveBy(
    project,
    "mv a c; ln -s c a; rm -r b; echo file > b; mkdir d.local; echo new > d.local/new",
  );
  const own = ["a/db.local", "b/deep/db.local", "d.local"];
  for (const path of own) project.write(path, "mine");
  assert.deepEqual(await branch.advance(move), {
    obstacle: `your uncommitted changes to ${own.join(", ")} are in the way`,
  });
  assert.deepEqual(own.map((path) => project.read(path)), ["mine", "mine", "mine"]);
  for (const path of own) fs.rmSync(project.path(path));
  assert.equal(await branch.advance(move), undefined);
  assert.equal(await project.git("status", "--porcelain"), "");
});

test("a landing that runs out of space leaves every file as it was", async () => {
  const files = {
    "a": "precious",
    "b": "a file",
    "c/gone": "deleted",
    "large": "old".repeat(9000),
  };
  const project = await Project.of(files).commit();
  const { branch, move } = await moveBy(
    project,
    "echo new > a; rm -r b c; mkdir b; echo new > b/new; ln -s a link; yes é | head -c 90000 > large",
  );
  // This git can write neither the new file nor the old one.
  const tools = new Project();
  const limited = `case "$1" in read-tree|checkout-index) ulimit -f 8;; esac`;
  writeProgram(tools, "git", `${limited}; exec "${findProgram("git", project.root)}" "$@"`);
  const script = `import { CheckedOutBranch } from "${
    import.meta.resolve("../../src/git/checked_out_branch.ts")
  }";
    const branch = new CheckedOutBranch(Deno.cwd(), Deno.cwd() + "/.git", "main");
    const move = { ...${JSON.stringify(move)}, indexFiles: () => [] };
    console.log((await branch.advance(move)).obstacle);`;
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--config", new URL("../../deno.json", import.meta.url).pathname, script],
    cwd: project.root,
    env: { PATH: `${tools.root}:${Deno.env.get("PATH")}` },
  }).output();
  assert.match(new TextDecoder().decode(stdout), /git was killed while it wrote your files/);
  for (const [path, text] of Object.entries(files)) assert.equal(project.read(path), text);
  assert.equal(await project.git("status", "--porcelain"), "");
  assert.equal(await branch.advance(move), undefined);
});

test("a record that cannot be written ends the program, and not stepwell", async () => {
  const { root } = new Project();
  const trees = new ProcessTrees({ cwd: root, scratch: root });
  const running = runProcess(trees, {
    command: "echo hello; sleep 600",
    stdin: "",
    timeoutMs: 600_000,
    signal: new AbortController().signal,
    onOutput: () => assert.fail("no space left"),
  });
  await assert.rejects(running.finally(() => trees.close()), /no space left/);
});

test("work in a nested repository or a submodule is kept, and the next agent gets it", async () => {
  const library = await Project.of({ v: "old\n" }).commit();
  const shop = await Shop.with({
    H1: "mkdir app; cd app; git init -q; echo precious > main; git add -A; git commit -qm start",
    H2: `echo new > lib/v; echo added > lib/w; ${GOOD}`,
    H3: `grep -q old lib/v && test ! -e lib/w && test ! -e app && ${GOOD}`,
  });
  const { project } = shop;
  await project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
  await project.commit();
  assert.deepEqual(reasons(await shop.work()), {
    H1: "parked: app is a repository of its own, whose files would not land",
    H2: "parked: it changes lib/w in a submodule, and that would not land",
    H3: "landed",
  });
  const placeOf = async (id) => /is in `(.*?)`/.exec((await shop.item(id)).notes.at(-1).text)[1];
  const [app, lib] = [await placeOf("H1"), await placeOf("H2")];
  assert.equal(fs.readFileSync(`${app}/main`, "utf8"), "precious\n");

  await project.apply("work reject", { id: "H1", reason: "Add it as plain files" });
  shop.script("H1", "rm -rf app/.git");
  await shop.work();
  await project.apply("work approve", { id: "H1" });
  assert.equal(project.read("app/main"), "precious\n");
  await project.apply("work approve", { id: "H2" });
  assert.equal(project.read("src/H2"), "done\n");
  assert.deepEqual((await project.apply("work clean")).kept.map(({ id }) => id), ["H2"]);
  assert.equal(fs.readFileSync(`${lib}/v`, "utf8"), "new\n");
  await shop.assertTidy();
});

test("a person's commit on a branch that they have rebased lands with it", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const { project, desk, start } = shop;
  await sh(project, "git commit -q --allow-empty -m typo");
  await shop.work({ review: "human" });
  await sh(
    project,
    `old=$(git rev-parse HEAD); git commit -q --amend --allow-empty -m reworded
    git worktree add -q "${desk.path("mine")}" stepwell/work/H1; cd "${desk.path("mine")}"
    git rebase -q --onto main $old; echo mine > mine; git add mine; git commit -qm "My fix"
    git worktree remove .`,
  );
  await project.apply("work approve", { id: "H1" });
  assert.equal(
    await project.git("diff", "--name-only", start, "main", "mine", "src"),
    "mine\nsrc/H1",
  );
});

test("what should not land is parked and named, and lands once it is approved", async () => {
  const shop = await Shop.with({
    H1: "cp apps/web/.env backup",
    H2: `echo "const key = '$(sed -n s/API_KEY=//p apps/web/.env)';" > src/key.js`,
    H3: "ln -s /made/up/node_modules src/link",
    H4: "ln -s . src/here; ln -s here/../.. src/up",
    H5: "head -c 11000000 /dev/zero > src/dump",
    H6: "mkdir -p src/node_modules/left; touch src/node_modules/left/index.js",
    H7: "ln -s ../check.sh src/check; grep -v API_KEY apps/web/.env > src/defaults",
  }, {
    ".gitignore": ".env\n",
    ".env.example": "DB_PASSWORD=change-me-please\n",
    "apps/web/.env":
      "API_KEY=made-up-value\nDB_PASSWORD=change-me-please\nHOST=db.example.invalid\n",
    [WORK]: `${SETTINGS}copy: ["apps/*/.env", "*.pem"]\n`,
  });
  const run = await shop.work();
  assert.deepEqual(reasons(run), {
    H1: "parked: backup holds content of apps/web/.env, which is only copied",
    H2: "parked: src/key.js holds content of apps/web/.env, which is only copied",
    H3: "parked: src/link is a link that leads out of the repository",
    H4: "parked: src/up is a link that leads out of the repository",
    H5: "parked: src/dump is very large, with 11 MB",
    H6: "parked: it adds src/node_modules, a folder of installed packages",
    H7: "landed",
  });
  assert.match(shop.events.join("\n"), /`copy` matches no file with \*\.pem/);
  await shop.project.apply("work approve", { id: "H3" });
  assert.equal(fs.readlinkSync(shop.project.path("src/link")), "/made/up/node_modules");
});

test("the trunk's pre-commit hook sees all of the work, and may format or refuse it", async () => {
  const leak = "echo SECRET > src/$STEPWELL_ITEM";
  const shop = await Shop.with({
    H1:
      "echo untidy > src/H1; git add src; git commit -q --no-verify -m early; echo more > src/more",
    H2: `if [ $STEPWELL_ATTEMPT = 1 ]; then ${leak}; rm -r .husky/_; else ${GOOD}; fi`,
    H3: `echo true > .husky/pre-commit; ${leak}`,
    H4: "echo true > .husky/pre-commit",
  }, {
    ".husky/_/.gitignore": "*\n",
    ".husky/pre-commit": `touch hook-cache
      if git diff --cached -- src | grep SECRET; then exit 1; fi
      for file in $(git grep -l untidy -- $(git diff --cached --name-only) none); do
        echo tidy > $file; exit 1
      done`,
  });
  const { project } = shop;
  writeProgram(project, ".husky/_/pre-commit", 'sh "$(dirname "$0")/../pre-commit"');
  await project.git("config", "core.hooksPath", ".husky/_");
  assert.deepEqual(reasons(await shop.work({ attempts: 2 })), {
    H1: "landed",
    H2: "landed",
    H3: "blocked: the pre-commit hook failed (exit code 1: +SECRET)",
    H4: "parked: it changes the commit hooks in .husky/pre-commit",
  });
  assert.match(shop.desk.read("H2.2"), /the pre-commit hook failed.*\n\n\+SECRET/);
  assert.equal(project.read("src/H1"), "tidy\n");
  const message = await project.git("log", "--format=%B", "main", "--", "src/H1");
  assert.match(message, /^early\n\nCloses H1\n/);
  assert.equal(
    await project.git("diff", "--name-only", "--diff-filter=A", shop.start, "main"),
    "src/H1\nsrc/H2\nsrc/more",
  );
  assert.equal(await project.git("show", "stepwell/work/H4:.husky/pre-commit"), "true");

  await project.git("config", "--unset", "core.hooksPath");
  writeProgram(project, ".git/hooks/pre-commit", "echo no linter; exit 127");
  await shop.add("H5", GOOD);
  assert.deepEqual(reasons(await shop.work()), {
    H5: "parked: the pre-commit hook failed (exit code 127: no linter), also without its work",
  });
  await shop.assertTidy();
});

test("the commit-msg hook judges the message that the work would land with", async () => {
  const says = (subject) => `${GOOD}; echo "Commit message: ${subject}"`;
  const shop = await Shop.with({
    H1: `if [ $STEPWELL_ATTEMPT = 1 ]; then ${says("stuff")}; else ${says("feat: add")}; fi`,
  });
  const { project } = shop;
  const lint = 'grep -q ^feat: "$1" || { echo "no type in $(head -1 "$1")"; exit 1; }';
  writeProgram(project, ".git/hooks/commit-msg", lint);
  assert.deepEqual(reasons(await shop.work()), { H1: "landed" });
  assert.match(shop.desk.read("H1.2"), /the commit-msg hook failed.*\n\nno type in stuff/);
  assert.equal(await project.git("log", "-1", "--format=%s"), "feat: add");

  await shop.add("H2", says("feat: more"));
  project.write(WORK, `${SETTINGS}message: "{id} {title}"\n`);
  assert.match(reasons(await shop.work()).H2, /^parked: .*no type in H2.* the setting `message`/);
  await shop.assertTidy();
});

test("no attempt is spent on a hook's refusal of what stepwell made of the message", async () => {
  const signed = "Signed-off-by: Ada <ada@example.invalid>";
  const shop = await Shop.with({
    H1: GOOD,
    H2: `${GOOD}; echo "Commit message: Add it"`,
    H3: `${GOOD}; git add src; git commit -qs --no-verify -m "Add more"`,
  });
  const { project } = shop;
  await project.git("commit", "--quiet", "--allow-empty", "-m", `Sign\n\n${signed}`);
  writeProgram(project, ".git/hooks/commit-msg", 'grep -q ^Signed-off-by: "$1"');
  const outcomes = reasons(await shop.work());
  assert.deepEqual(shop.lines("runs").sort(), ["H1", "H2", "H3"]);
  for (const id of ["H1", "H2", "H3"]) {
    assert.match(outcomes[id], /^parked: the commit-msg hook failed.* the setting `message`/);
    await project.git("cat-file", "-e", `stepwell/work/${id}:src/${id}`);
  }
  project.write(WORK, `${SETTINGS}message: "{subject}\\n\\n${signed}"\n`);
  await project.apply("work approve", { id: "H1" });
  assert.ok((await project.git("log", "-1", "--format=%(trailers)")).startsWith(signed));
});

test("a hook that is a link finds the files beside its target, and stays the trunk's", async () => {
  const shop = await Shop.with({
    H1: GOOD,
    H2: "echo SECRET > src/H2; echo true > tools/hook",
  }, { "tools/scan": "! git diff --cached -- src | grep SECRET\n" });
  const { project, desk } = shop;
  const script = 'sh "$(dirname "$(readlink -f "$0")")/scan"';
  writeProgram(project, "tools/hook", script);
  await project.commit();
  writeProgram(desk, "hooks/message", script);
  desk.write("hooks/scan", "true\n");
  fs.mkdirSync(project.path(".git/hooks"), { recursive: true });
  fs.symlinkSync("../../tools/hook", project.path(".git/hooks/pre-commit"));
  fs.symlinkSync(desk.path("hooks/message"), project.path(".git/hooks/commit-msg"));
  assert.deepEqual(reasons(await shop.work({ attempts: 1 })), {
    H1: "landed",
    H2: "blocked: the pre-commit hook failed (exit code 1: +SECRET)",
  });
});

test("a worktree is whole, has its own slot, and serves the next item without leftovers", async () => {
  const script = `echo $PWD $STEPWELL_SLOT $PORT >> "$DESK/places"
    git status --porcelain --ignored -- . ':!*.md' ':!docs' ':!.stepwell' >> "$DESK/found"
    cat other/file node_modules/slot >> "$DESK/found"
    mkdir target; touch target/left node_modules/left-$STEPWELL_ITEM; ls node_modules >> "$DESK/found"
    ${GOOD}`;
  const shop = await Shop.with({ H1: script, H2: script }, {
    ".gitignore": "node_modules\ntarget\n",
    "other/file": "whole\n",
  });
  const { project, desk } = shop;
  const note = (word) => `echo ${word} $STEPWELL_SLOT >> ${desk.path("set")}`;
  const setup = `${note("up")}; mkdir node_modules; echo $STEPWELL_SLOT > node_modules/slot`;
  project.write(WORK, `${SETTINGS}setup: ${setup}\nteardown: ${note("down")}\n`);
  await project.commit();
  await project.git("sparse-checkout", "set", "src", "docs", ".stepwell");
  // A log that cannot be written stops nothing.
  project.write(".git/stepwell/%2F/work/logs", "");
  assert.deepEqual(stages(await shop.work()), { H1: "landed", H2: "landed" });
  await shop.assertTidy();
  fs.rmSync(project.path(".git/stepwell/%2F/work/logs"));

  const [first, second] = shop.lines("places");
  const [folder, slot, port] = first.split(" ");
  assert.equal(second, first);
  assert.ok(Number(port) >= 20_000);
  const found = (id) => ["!! node_modules/", "whole", slot, `left-${id}`, "slot"];
  assert.deepEqual(shop.lines("found"), [...found("H1"), ...found("H2")]);
  const ups = shop.lines("set");
  assert.equal(new Set(ups).size, ups.length);
  assert.ok((await project.apply("work clean")).folders.includes(folder));
  assert.deepEqual(
    shop.lines("set").slice(ups.length).sort(),
    ups.map((line) => line.replace("up", "down")).sort(),
  );
  assert.ok(!fs.existsSync(folder));
});

test("work lands through a required filter that keeps its key as git-crypt does", async () => {
  const shop = await Shop.with({ H1: "grep -q plain src/vault && echo more >> src/vault" }, {
    [WORK]: `${SETTINGS}setup: grep -q plain src/vault\n`,
    "check.sh": "grep -q plain src/vault",
  });
  const { project } = shop;
  const filter = 'tr a-z "$(cat "$(git rev-parse --git-dir)/git-crypt/key")"';
  project.write(".git/git-crypt/key", "n-za-m");
  for (const [name, value] of Object.entries({ clean: filter, smudge: filter, required: "true" })) {
    await project.git("config", `filter.vault.${name}`, value);
  }
  project.write("src/.gitattributes", "vault filter=vault\n");
  project.write("src/vault", "plain\n");
  await project.commit();
  assert.deepEqual(reasons(await shop.work()), { H1: "landed" });
  assert.equal(project.read("src/vault"), "plain\nmore\n");
  assert.equal(await project.git("show", "main:src/vault"), "cynva\nzber");
});
