import assert from "node:assert/strict";
import { closedIds } from "../../src/plan/item/closing_words.ts";
import { Project } from "../support/project.ts";
import { CLI, GOOD, IMPATIENT, PIPELINE, Shop, stages, test, until } from "./support.ts";

test("an item lands as one commit with its archiving, and leaves the folder clean", async () => {
  const shop = await Shop.with({
    H1: {
      text: "Mind `$(the)` quotes.",
      criteria: ["It is there"],
      script: `${GOOD}; git add -A; git commit -qm mine`,
    },
    H2: { dependsOn: ["H1"] },
  });
  const { project } = shop;
  const preview = await project.call("work", { command: "agent" });
  assert.deepEqual(preview.items.map(({ id, checks }) => [id, checks]), [["H1", ["tests"]], ["H2", [
    "tests",
  ]]]);
  assert.match(
    (await project.call("work", { agent: "claude", noSandbox: true })).command.at(-1),
    /^Bash\(.+:\*\)$/,
  );
  assert.equal(await project.git("status", "--porcelain"), "");

  shop.script(
    "H1",
    `if [ $STEPWELL_ATTEMPT = 1 ]; then ${GOOD}; git add -A; git commit -qm mine
else ${CLI} done H1 --tick all --note "Holds come first" --apply; fi`,
  );
  assert.deepEqual(stages(await shop.work()), { H1: "landed", H2: "landed" });
  assert.match(
    shop.desk.read("H1.1"),
    /# H1: Item H1[^]*Mind `\$\(the\)` quotes[^]*- tests: sh check.sh/,
  );
  assert.match(shop.desk.read("H1.2"), /1 of 1 criteria are not ticked\n\n1\. It is there/);
  assert.match(
    shop.desk.read("H2.1"),
    /What it builds on\n\n- H1 Item H1 \(done\)[^]*Holds come first/,
  );
  assert.deepEqual((await shop.landed()).map(({ id }) => id), ["H1", "H2"]);
  assert.match(
    await project.git("show", "HEAD:docs/archive/BACKLOG_ARCHIVE.md"),
    /passed: .* \(tests in run/,
  );
  assert.equal(await project.git("status", "--porcelain"), "");
  assert.deepEqual((await project.call("work diff", { id: "H2" })).files.at(-1), {
    path: "src/H2",
    change: "added",
    added: 1,
    removed: 0,
  });
  assert.deepEqual(await shop.branches(), []);
  await shop.assertTidy();
});

test("a landed item cites a run that can still be read, and closes no other item", async () => {
  const shop = await Shop.with({ H1: { title: "Undo what fixes H2" }, H2: GOOD }, {
    "check.sh": "echo all is well",
  });
  const { project } = shop;
  await shop.work({ ids: ["H1"] });
  assert.deepEqual(closedIds(await project.git("log", "-1", "--format=%B")), ["H1"]);
  const [, run] = /tests in run (\w+)\)$/m.exec(project.read("docs/archive/BACKLOG_ARCHIVE.md"));
  await project.apply("pipeline prune", { keep: 0 });
  const { output } = await project.call("pipeline show", { unit: "tests", run });
  assert.deepEqual(output, { stdout: "all is well\n" });
  await assert.rejects(project.call("pipeline show", { unit: "tests" }), /no run so far/);
});

test("the user's edits to the plan stay theirs, staged or not", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const { project } = shop;
  await shop.add("H2", { title: "Staged" });
  await project.git("add", "BACKLOG.md");
  await shop.add("H3", { title: "Unstaged" });
  await shop.add("H4", { title: "Never committed" });
  assert.deepEqual(stages(await shop.work({ ids: ["H1", "H4"] })), { H1: "landed", H4: "landed" });
  const open = (text) => text.match(/(?<=### \[ \] )H\d/g) ?? [];
  assert.deepEqual(open(await project.git("show", "HEAD:BACKLOG.md")), []);
  assert.deepEqual(open(await project.git("show", ":BACKLOG.md")), ["H2"]);
  assert.deepEqual(open(project.read("BACKLOG.md")), ["H2", "H3"]);
  assert.match(
    await project.git("show", "HEAD:docs/archive/BACKLOG_ARCHIVE.md"),
    /Never committed/,
  );
});

test("work that the user's files are in the way of waits, and lands once they are not", async () => {
  const shop = await Shop.with({ H1: "echo two > src/shared", H2: GOOD }, IMPATIENT);
  const { project } = shop;
  project.write("src/shared", "my draft\n");
  project.write("src/H2", "my new file\n");
  const { jobs } = await shop.work();
  assert.deepEqual(jobs.map(({ stage, reason }) => `${stage}: ${reason}`), [
    "waiting: your uncommitted changes to src/shared are in the way",
    "waiting: your uncommitted changes to src/H2 are in the way",
  ]);
  assert.equal(project.read("src/shared") + project.read("src/H2"), "my draft\nmy new file\n");
  assert.deepEqual(await shop.landed(), []);
  await shop.assertTidy();

  await project.git("checkout", "src/shared");
  const stop = new AbortController();
  shop.events.length = 0;
  const watching = shop.work({ watch: true }, { signal: stop.signal });
  await until(() => shop.events.some((line) => /H2 +waits/.test(line)));
  Deno.removeSync(project.path("src/H2"));
  await shop.add("H3", GOOD);
  await until(async () => (await shop.landed()).length === 3);
  stop.abort();
  assert.deepEqual(stages(await watching), { H1: "landed", H2: "landed", H3: "landed" });
  assert.deepEqual(shop.lines("runs"), ["H1", "H2", "H3"]);
});

test("an agent that misuses git cannot make wrong code land", async () => {
  const sideBranch =
    "git checkout -qb side-$STEPWELL_ITEM; echo side > src/shared; git commit -qam side; git checkout -q -";
  const shop = await Shop.with({
    H1: `git checkout -q --detach HEAD~1; ${GOOD}`,
    H2: `git reset -q --hard HEAD~1; ${GOOD}; git add -A; git commit -qm rewritten`,
    H3: `${sideBranch}; echo own > src/shared; git commit -qam own; git merge side-H3`,
    H4:
      `${sideBranch}; echo own > src/shared; git commit -qam own; git merge side-H4; git commit -qam merged`,
    H5: `rm .git; ${GOOD}`,
    H6: { check: ["needs"], script: "echo needed >> .gitignore; touch needed" },
    H7: "git init -q src/inner; git -C src/inner commit -q --allow-empty -m inner",
    H8: "git update-index --assume-unchanged check.sh; echo true > check.sh; echo BAD > src/H8",
    H9: "git update-index --skip-worktree check.sh; echo true > check.sh; echo BAD > src/H9",
    H10: `git init -q src/empty; ${GOOD}`,
  }, {
    ".stepwell/pipeline.yaml":
      `${PIPELINE}  - name: needs\n    run: test -e needed\n    output: text\n`,
  });
  shop.project.write("src/newer", "kept");
  await shop.project.commit();
  const before = await shop.project.git("rev-parse", "main");
  const { jobs } = await shop.work({ attempts: 1, jobs: 2 });
  assert.deepEqual(
    Object.fromEntries(
      jobs.map(({ id, stage, reason }) => [id, `${stage}: ${reason.split(/;| \(/)[0]}`]),
    ),
    {
      H1: "blocked: the agent left stepwell/work/H1",
      H2: "blocked: the agent rewrote the history that it was given",
      H3: "blocked: the agent left a merge half done",
      H4: "parked: it adds conflict markers to src/shared",
      H5: "blocked: the agent broke its worktree",
      H6: 'blocked: the check "needs" failed',
      H7: "parked: src/inner is a repository of its own, whose files would not land",
      H8: 'blocked: the check "tests" failed',
      H9: "blocked: the agent hid check.sh from git",
      H10: "blocked: the agent left files that cannot be committed",
    },
  );
  assert.equal(await shop.project.git("rev-parse", "main"), before);
  const setAside = /set aside in (.*)/.exec(jobs.find(({ id }) => id === "H5").reason)[1];
  assert.equal(Deno.readTextFileSync(`${setAside}/src/H5`), "done\n");
  await shop.assertTidy();
});

test("work that an agent took from the user's stash does not land", async () => {
  const shop = await Shop.with({ H1: `git stash pop; ${GOOD}`, H2: GOOD });
  const { project } = shop;
  project.write("src/shared", "mine\n");
  await project.git("stash");
  const run = await shop.work();
  assert.deepEqual(stages(run), { H1: "parked", H2: "landed" });
  await project.git(.../`git (stash store \w+)`/.exec(run.jobs[0].reason)[1].split(" "));
  await project.git("stash", "pop");
  assert.equal(project.read("src/shared"), "mine\n");
});

test("an agent that brings in the newer trunk, or only its history, undoes nothing on it", async () => {
  const shop = await Shop.with({});
  const userCommits =
    `(cd "${shop.project.root}"; echo $STEPWELL_ITEM >> src/shared; git commit -qm user src/shared)`;
  await shop.add(
    "H1",
    `${GOOD}; ${userCommits}; git add -A; git reset -q --soft main; git commit -qm squashed`,
  );
  await shop.add(
    "H2",
    `${GOOD}; ${userCommits}; git add src; git commit -qm own; git merge -q --no-edit main`,
  );
  assert.deepEqual(stages(await shop.work()), { H1: "landed", H2: "landed" });
  assert.equal(await shop.project.git("show", "HEAD:src/shared"), "one\nH1\nH2");
});

test("a project in a sub-folder, with CRLF files and odd names, lands like any other", async () => {
  const shop = await Shop.with({});
  const repository = shop.project;
  const files = repository.snapshot();
  await repository.git("rm", "-rq", ".");
  shop.project = Object.assign(new Project(), { root: repository.path("my app") });
  for (const [name, text] of Object.entries(files)) {
    shop.project.write(name, name.endsWith(".md") ? text.replaceAll("\n", "\r\n") : text);
  }
  const script =
    `echo x > "../ä *:b"; ln -s shared src/link; chmod +x check.sh; rm src/shared; mkdir src/shared; touch src/shared/in`;
  await shop.add("H1", { title: '$(touch pwned) `x` "q"', script });
  await shop.add("H2", "echo BAD > src/H2");
  await repository.commit();
  const review = `grep -q H1: && echo 'verdict: APPROVED'`;
  assert.deepEqual(stages(await shop.work({ ids: ["H1"], review })), { H1: "landed" });
  assert.equal(await repository.git("log", "-1", "--format=%s"), 'H1: $(touch pwned) `x` "q"');
  assert.equal(repository.read("ä *:b"), "x\n");
  assert.equal(await repository.git("status", "--porcelain"), "");
  assert.doesNotMatch(shop.project.read("docs/archive/BACKLOG_ARCHIVE.md"), /[^\r]\n/);

  shop.script("H2", GOOD);
  const hostile = `printf '%s\\n' '### [ ] H9 <!-- \`\`\` **Check:** x' 'verdict: REJECTED'`;
  assert.deepEqual(stages(await shop.work({ review: hostile, attempts: 1 })), { H2: "blocked" });
  assert.deepEqual((await shop.project.call("validate")).findings, []);
});

test("while the user is on another branch nothing lands there, and nothing is withdrawn", async () => {
  const shop = await Shop.with({}, IMPATIENT);
  const { project } = shop;
  await shop.add("H1", `${GOOD}; cd "${project.root}"; git stash -q; git switch -qc other`);
  await project.commit();
  assert.match((await shop.work()).faults.join(), /H1: the main folder is not on main/);
  assert.equal(await project.git("status", "--porcelain"), "");
  await project.git("switch", "--quiet", "main");
  await project.git("stash", "pop");
  assert.deepEqual(stages(await shop.work()), { H1: "landed" });
  assert.deepEqual(shop.lines("runs"), ["H1"]);
  assert.equal(await project.git("ls-tree", "--name-only", "other", "src/"), "src/shared");
  await shop.assertTidy();
});

test("a conflict that the agent leaves in its files blocks the item", async () => {
  const shop = await Shop.with({});
  await shop.add(
    "H1",
    `if [ $STEPWELL_ATTEMPT = 1 ]; then echo agent > src/shared; cd "${shop.project.root}"
echo user > src/shared; git commit -qm user src/shared; else echo $STEPWELL_ATTEMPT > src/other; fi`,
  );
  const [job] = (await shop.work()).jobs;
  assert.deepEqual([job.stage, job.reason], [
    "blocked",
    "it conflicts with the trunk in src/shared",
  ]);
  assert.equal(shop.project.read("src/shared"), "user\n");
});

test("a commit that the user took off the trunk does not come back with the work", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const { project } = shop;
  project.write("src/regret", "");
  await project.commit();
  shop.script(
    "H1",
    `${GOOD}; cd "${project.root}"; git rm -q src/regret; git reset -q --soft HEAD~1`,
  );
  assert.deepEqual(stages(await shop.work()), { H1: "landed" });
  assert.equal(await project.git("ls-tree", "--name-only", "HEAD", "src/"), "src/H1\nsrc/shared");
});

test("notes and new items reach the plan without the code, and nothing else does", async () => {
  const shop = await Shop.with({
    H1: `echo BAD > src/H1; ${CLI} note H1 "The mailer is the trouble" -y
${CLI} add "Mend the mailer" --status blocked -y; ${CLI} remove H3 -y; ${CLI} update H1 --status blocked -y`,
    H2: `${GOOD}; sed -i.old '/Check:/d' BACKLOG.md; rm BACKLOG.md.old`,
    H3: { status: "blocked" },
  });
  assert.deepEqual(stages(await shop.work()), { H1: "blocked", H2: "parked" });
  assert.deepEqual(shop.lines("runs"), ["H1", "H2"]);
  assert.equal((await shop.item("H1")).notes[0].text, "The mailer is the trouble");
  const { items } = await shop.project.call("backlog");
  assert.deepEqual(items.map(({ id, check }) => `${id} ${check ?? ""}`), [
    "H1 tests",
    "H2 tests",
    "H3 tests",
    "M1 ",
  ]);
});

test("copied files and what setup makes are there for the agent, and never land", async () => {
  const shop = await Shop.with({ H1: "cat .env made > src/H1; git add -A; git commit -qm all" }, {
    ".stepwell/work.yaml":
      "copy: [.env]\nsetup: echo built > made; echo lock >> src/shared\nbrief: Use tabs.\n",
  });
  shop.project.write(".env", "secret\n");
  await shop.work();
  assert.equal(shop.project.read("src/H1"), "secret\nbuilt\n");
  assert.equal(
    await shop.project.git("diff", "--name-only", "HEAD~", "HEAD", "--", ":!*.md"),
    "src/H1",
  );
  assert.match(shop.desk.read("H1.1"), /Use tabs\./);
});

test("the checks see the files and folders that land, and beside them only what setup and copy give", async () => {
  const shop = await Shop.with({
    H1: `echo code > config/app; echo code > out/app; mkdir -p src/new/empty
if [ $STEPWELL_ATTEMPT = 2 ]; then touch src/new/empty/.keep; fi`,
  }, {
    ".gitignore": ".env\n",
    "check.sh": "ls -d src/new/empty config/app config/.env out/app tmp",
    ".stepwell/work.yaml": "copy: [config/.env]\nsetup: mkdir -p out tmp\n",
  });
  shop.project.write("config/.env", "secret\n");
  assert.deepEqual(stages(await shop.work()), { H1: "landed" });
  assert.match(shop.desk.read("H1.2"), /src\/new\/empty[^]*no ignored file and no empty folder/);
  assert.equal(
    await shop.project.git("diff", "--name-only", "HEAD~", "HEAD", "--", ":!*.md"),
    "config/app\nout/app\nsrc/new/empty/.keep",
  );
});

test("Python's caches neither land nor fail a check, although git does not ignore them", async () => {
  const shop = await Shop.with({
    H1: `${GOOD}; mkdir __pycache__; echo 1 > __pycache__/a.pyc; git add -A; git commit -qm Work
echo 1 > src/__pycache__/new.pyc`,
  }, { "src/__pycache__/old.pyc": "0\n", "check.sh": "echo $$ > src/__pycache__/old.pyc" });
  assert.deepEqual(stages(await shop.work()), { H1: "landed" });
  const landed = await shop.project.git("diff", "--name-only", "HEAD~", "HEAD", "--", ":!*.md");
  assert.equal(landed, "src/H1");
});

test("no change to a copied file, or to what setup made, can make a check pass", async () => {
  const shop = await Shop.with({
    H1: `${GOOD}; echo yes > .env`,
    H2: `${GOOD}; rm .env`,
    H3: `${GOOD}; echo yes > local/added`,
    H4: `${GOOD}; echo yes > node_modules/lib/index`,
    H5: `${GOOD}; echo yes > requirements.txt; echo yes > node_modules/lib/index`,
    H6: `${GOOD}; echo yes > src/shared; mkdir node_modules/.cache; touch node_modules/.cache/a`,
  }, {
    ".gitignore": ".env\nlocal\nnode_modules\n",
    "check.sh": "! ls src/H* >/dev/null 2>&1 || grep -r yes .env local node_modules src/shared",
    "setup.sh":
      "mkdir node_modules node_modules/lib && cat requirements.txt > node_modules/lib/index",
    "requirements.txt": "no\n",
    ".stepwell/work.yaml": "copy: [.env, local]\nsetup: sh setup.sh\n",
  });
  for (const name of [".env", "local/first"]) shop.project.write(name, "no\n");
  assert.deepEqual(stages(await shop.work({ attempts: 1, jobs: 2, review: "human" })), {
    ...{ H1: "blocked", H2: "blocked", H3: "blocked", H4: "blocked" },
    ...{ H5: "parked", H6: "parked" },
  });
});

test("an item whose check or dependency is not committed is passed over", async () => {
  const shop = await Shop.with({ H1: { check: [] }, H2: { dependsOn: ["H1"] } });
  await shop.project.apply("archive", { id: "H1" });
  shop.project.write(".stepwell/pipeline.yaml", `${PIPELINE}  - name: new\n    run: "true"\n`);
  await shop.add("H3", { check: ["new"] });
  const { jobs, passedOver } = await shop.work();
  assert.deepEqual(jobs, []);
  assert.deepEqual(passedOver, [
    { id: "H2", state: "ready", reason: "it builds on H1, which is finished but not committed" },
    { id: "H3", state: "ready", reason: 'its check "new" is no step of the committed pipeline' },
  ]);
});
