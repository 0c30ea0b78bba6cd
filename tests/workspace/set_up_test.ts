import assert from "node:assert/strict";
import fs from "node:fs";
import process from "node:process";
import { Loan } from "../../src/workspace/loan.ts";
import { Workspaces } from "../../src/workspace/workspaces.ts";
import { isWindows, Project } from "../support/project.ts";
import { inWorkspace, newLog, sh, shIn, withEnv } from "./support.ts";

const test = (name, fn) => Deno.test({ name, fn, ignore: isWindows });
const IGNORED = { ".gitignore": "node_modules\n.venv\ndist\n.env\n" };

async function change(project, name, text) {
  project.write(name, text);
  await project.commit();
}

test("setup runs again only for other manifests, another command or touched packages", async () => {
  const log = newLog();
  const script = `echo up >> ${log.path}; mkdir -p node_modules/p; echo sound > node_modules/p/i
    echo rewritten > package.json`;
  const project = await Project.of({ ...IGNORED, "package.json": "{}", "up.sh": script }).commit();
  const settings = { setup: "sh up.sh", teardown: `echo down >> ${log.path}` };
  const setUpsAfter = async (script) => {
    await sh(project, script, settings);
    const found = await sh(
      project,
      "find node_modules -type f | xargs cat; git status -s",
      settings,
    );
    assert.equal(found, "sound");
    return log.lines().filter((line) => line === "up").length;
  };
  assert.equal(await setUpsAfter("mkdir node_modules/.cache; echo 1 > node_modules/.cache/x"), 1);
  await change(project, "source.js", "new");
  assert.equal(await setUpsAfter("echo planted > node_modules/p/j"), 1);
  assert.equal(await setUpsAfter("echo wrong > node_modules/p/i"), 2);
  assert.equal(await setUpsAfter("rm -r node_modules/p"), 3);
  await change(project, "package-lock.json", "{}");
  assert.equal(await setUpsAfter("true"), 4);
  await change(project, "up.sh", `${script}\ntrue`);
  assert.equal(await setUpsAfter("true"), 5);
  settings.setup = "sh ./up.sh";
  assert.equal(await setUpsAfter("true"), 6);
  const outside = Project.of({ i: "outside", j: "outside" });
  assert.equal(await setUpsAfter(`rm -r node_modules/p; ln -s ${outside.root} node_modules/p`), 7);
  assert.deepEqual(outside.snapshot(), { i: "outside", j: "outside" });
  assert.equal(log.lines().join(" "), `${"up down ".repeat(6)}up`);
});

test("what setup built from one tree's source never serves another", async () => {
  const record = ".venv/lib/python3/site-packages/app.dist-info";
  for (
    const [built, more] of [
      ["dist/out", "mkdir dist"],
      [
        ".venv/out",
        `mkdir -p ${record}; echo '{"url": "file:///app"}' > ${record}/direct_url.json`,
      ],
    ]
  ) {
    const log = newLog();
    const project = await Project.of({ ...IGNORED, source: "one" }).commit();
    const settings = { setup: `echo up >> ${log.path}; ${more}; cp source ${built}` };
    assert.equal(await sh(project, `cat ${built}`, settings), "one");
    assert.equal(await sh(project, `cat ${built}`, settings), "one");
    await change(project, "source", "two");
    assert.equal(await sh(project, `cat ${built}`, settings), "two");
    assert.equal(log.lines().length, 2);
  }
});

test("a failed setup gives the end of its output, and runs again next time", async () => {
  const project = await Project.of().commit();
  const workspaces = new Workspaces(project.root, { setup: "seq 5000; echo $WHY; exit 3" });
  for (const WHY of ["first", "second"]) {
    let output = "";
    const options = { env: { WHY }, onOutput: (text) => output += text };
    await assert.rejects(workspaces.use("HEAD", options, () => assert.fail()), {
      code: "SETUP_FAILED",
      message: new RegExp(`^the setup command failed \\(exit code 3\\):\n[^]{1,2000}5000\n${WHY}$`),
    });
    assert.match(output, /^1\n2\n/);
  }
});

test("an abort ends setup, and frees the workspace", async () => {
  const project = await Project.of().commit();
  const abort = new AbortController();
  const options = { signal: abort.signal, onOutput: () => abort.abort(new Error("stopped")) };
  const workspaces = new Workspaces(project.root, { setup: "echo started; sleep 600" });
  await assert.rejects(workspaces.use("HEAD", options, () => assert.fail()), /stopped/);
  assert.equal(await sh(project, "echo $STEPWELL_SLOT"), "1");
});

test("copy takes patterns, is fresh at each use, and leaves tracked files alone", async () => {
  const outside = Project.of({ secret: "linked" });
  const files = { ...IGNORED, "apps/web/x": "", "conf/kept": "tree", "conf/dropped": "dropped" };
  const project = await Project.of(files).commit();
  await shIn(project.root, `git rm -q conf/dropped; ln -s ${outside.root} way; git add way`);
  await project.commit();
  const commit = await project.git("rev-parse", "HEAD");
  await project.git("reset", "-q", "--hard", "HEAD^");
  for (const name of ["apps/web/.env", "conf/kept", "conf/local", "way/x"]) {
    project.write(name, "1");
  }
  fs.symlinkSync(outside.path("secret"), project.path("conf/link"));
  const workspaces = new Workspaces(project.root, {
    copy: ["apps/*/.env", "conf/", "way/x", "*.no"],
  });
  const look = () =>
    workspaces.use(commit, {}, ({ root, notes }) => {
      assert.deepEqual(notes, ["`copy` matches no file with *.no"]);
      return shIn(root, "grep . apps/web/.env conf/*; echo spoilt | tee conf/* > /dev/null");
    });
  const rest = "conf/kept:tree\nconf/link:linked\nconf/local:1";
  assert.equal(await look(), `apps/web/.env:1\n${rest}`);
  project.write("apps/web/.env", "2");
  assert.equal(await look(), `apps/web/.env:2\n${rest}`);
  assert.deepEqual(outside.snapshot(), { secret: "linked" });
});

test("without a setup the user's packages are copied, and their links lead into the workspace", async () => {
  const project = await Project.of({
    ...IGNORED,
    "package.json": "{}",
    "packages/a/package.json": "{}",
    "packages/a/index.js": "committed\n",
    "packages/a/node_modules/deep/i": "deep\n",
    "node_modules/.cache/built": "of the user's source",
  }).commit();
  fs.symlinkSync("../packages/a", project.path("node_modules/near"));
  fs.symlinkSync(project.path("packages/a"), project.path("node_modules/far"));
  project.write("packages/a/index.js", "edited\n");
  const script = "cd node_modules; cat near/index.js far/index.js near/node_modules/deep/i; ls -A";
  assert.equal(await sh(project, script), "committed\ncommitted\ndeep\nfar\nnear");
  project.write("node_modules/later/i", "");
  assert.equal(await sh(project, "ls node_modules"), "far\nlater\nnear");
});

test("a copied virtual environment, even an active one, names the workspace", async () => {
  const project = await Project.of({ ...IGNORED, "pyproject.toml": "", "src/app.py": "" }).commit();
  const { root: user } = project;
  project.write(".venv/lib/python3/site-packages/app.pth", `${user}/src\n${user}-other/src\n`);
  project.write(".venv/bin/tool", `#!/bin/sh\necho ${user}/.venv $VIRTUAL_ENV\n`);
  fs.chmodSync(project.path(".venv/bin/tool"), 0o755);
  const active = { VIRTUAL_ENV: `${user}/.venv`, PATH: `${user}/.venv/bin:${process.env.PATH}` };
  await withEnv(active, () =>
    inWorkspace(project, {}, async ({ root, env }) => {
      const found = await shIn(root, "tool; cat .venv/lib/*/*/app.pth", env);
      assert.equal(found, `${root}/.venv ${root}/.venv\n${root}/src\n${user}-other/src`);
    }));
});

test("packages of other manifests are installed by the lock file, or else copied with a note", async () => {
  const files = { ...IGNORED, "package.json": "1", "node_modules/from": "user" };
  const project = await Project.of({ ...files, "example/package-lock.json": "" }).commit();
  project.write("package.json", "2");
  await inWorkspace(project, {}, ({ root, notes }) => {
    assert.equal(fs.readFileSync(`${root}/node_modules/from`, "utf8"), "user");
    assert.match(notes.join(), /^node_modules was copied .* though your package.json differs/);
  });
  await change(project, "package-lock.json", "1");
  project.write("package-lock.json", "2");
  // Other test files may call npm meanwhile.
  const tools = Project.of({
    npm: `#!/bin/sh
      test -d example || PATH='${process.env.PATH}' exec npm "$@"
      mkdir node_modules; echo $1 > node_modules/from`,
  });
  fs.chmodSync(tools.path("npm"), 0o755);
  await withEnv({ PATH: `${tools.root}:${process.env.PATH}` }, async () => {
    assert.equal(await sh(project, "cat node_modules/from; ls example"), "ci\npackage-lock.json");
  });
});

test("a lent folder is set up and torn down too, but not while it has a holder", async () => {
  const project = await Project.of({ ...IGNORED, "app/x": "", "app/.env": "1" }).commit();
  const settings = { copy: [".env"], setup: "cat .env > made", teardown: "cat made; exit 1" };
  const options = { codeRoot: project.path("app"), settings };
  const removeIdle = () => new Workspaces(options.codeRoot, settings).removeIdle();
  {
    using loan = await Loan.take(options.codeRoot, { holder: "H1", parent: new Project().root });
    assert.deepEqual(await loan.prepare(await loan.read("HEAD", options), options), []);
  }
  assert.deepEqual(await removeIdle(), { removed: [], notes: [] });
  const loan = await Loan.resume(options.codeRoot, "H1");
  loan.giveBack();
  loan[Symbol.dispose]();
  const notes = ["the teardown command failed (exit code 1):\n1"];
  assert.deepEqual(await removeIdle(), { removed: [loan.top], notes });
  assert.ok(!fs.existsSync(loan.top));
});
