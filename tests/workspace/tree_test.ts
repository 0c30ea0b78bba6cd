import assert from "node:assert/strict";
import fs from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isWindows, Project } from "../support/project.ts";
import { inWorkspace, newLog, sh, shIn, withEnv } from "./support.ts";

const test = (name, fn) => Deno.test({ name, fn, ignore: isWindows });
const LIST = "find . -name .git -prune -o -print | sort | xargs ls -ld | awk '{print $1, $9}'";
const MAY_USE_FILES = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "protocol.file.allow",
  GIT_CONFIG_VALUE_0: "always",
};

test("whatever a run left in a workspace is gone for the next", async () => {
  const files = { ".gitignore": "target/\n", a: "a", b: "b", c: "c", "d/e": "e", "f/g": "g" };
  const project = await Project.of({ ...files, h: "h", "src/x": "x" }).commit();
  const outside = Project.of({ g: "outside" });
  const look = `pwd; ${LIST}; cat a b c d/e f/g h; git status --porcelain; git ls-files -v`;
  const fresh = await sh(project, look);
  await sh(
    project,
    `mkdir -p src/target node_modules empty locked/in; echo 1 > src/target/x; echo 1 > locked/in/x
    touch -r a .time; printf A > a; touch -r .time a; git update-index --skip-worktree a
    chmod 400 b; rm c; mkdir c; git init -q d; git init -q nested; mkfifo pipe; chmod +x h
    rm -r f; ln -s ${outside.root} f; chmod 500 d locked/in; echo '*' > .git/info/exclude`,
  );
  assert.equal(await sh(project, look), fresh);
  assert.equal(outside.read("g"), "outside");
  await sh(project, `top=$PWD; cd ..; rm -rf $top; ln -s ${outside.root} $top`);
  assert.equal(await sh(project, look), fresh);
  assert.deepEqual(outside.snapshot(), { g: "outside" });
});

/** From here on, only what is touched counts as recent. */
async function putToRest(top) {
  const nextSecond = Math.ceil(Date.now() / 1000) * 1000;
  const rested = new Date(nextSecond + 2500);
  fs.utimesSync(`${top}/../ready`, rested, rested);
  await delay(nextSecond + 50 - Date.now());
}

test("a workspace that has long been at rest is cleared as well as a new one", async () => {
  const files = { "calm/a": "a", "calm/deep/b": "b", "gone/in/c": "c", "swap/d": "d", "x/e": "e" };
  const project = await Project.of(files).commit();
  await inWorkspace(project, {}, async ({ top }) => {
    await putToRest(top);
    await shIn(top, "touch calm/deep/litter gone/in/litter .git/hooks/litter; echo A > calm/a");
  });
  await shIn(project.root, "rm -r gone swap x/e; touch swap x/f");
  await project.commit();
  const look = `${LIST}; cat calm/a; ls .git/hooks`;
  const fresh = await Project.of({ "calm/a": "a", "calm/deep/b": "b", swap: "", "x/f": "" })
    .commit();
  assert.equal(await sh(project, look), await sh(fresh, look));
});

test("a folder at rest is cleared if it moved with its parent, or has joined the tree", async () => {
  const project = await Project.of({ "new/in/a": "a", "old/in/b": "b", "calm/c": "c" }).commit();
  const settings = { setup: "mkdir calm/out" };
  await inWorkspace(project, settings, async ({ top }) => {
    await putToRest(top);
    await shIn(top, "rm -r old; mv new old; touch calm/out/litter");
  });
  project.write("calm/out/d", "d");
  await project.commit();
  assert.equal(
    await sh(project, "find calm new old -type f | sort", settings),
    "calm/c\ncalm/out/d\nnew/in/a\nold/in/b",
  );
});

test("a workspace serves a repository that was made anew with another kind of ID", async () => {
  const project = Project.of({ "src/a": "a", "src/b": "b", "src/c": "c" });
  await project.git("init", "--quiet", "--object-format=sha256");
  await project.commit();
  await inWorkspace(project, {}, ({ top }) => putToRest(top));
  await shIn(project.root, "rm -rf .git src/b");
  await project.commit();
  assert.equal(await sh(project, "ls src"), "a\nc");
});

Deno.test({
  name: "litter whose name is not UTF-8 is gone for the next run",
  ignore: Deno.build.os !== "linux",
  async fn() {
    const project = await Project.of({ "src/a": "a" }).commit();
    await sh(project, `touch "src/$(printf 'caf\\351')"`);
    assert.equal(await sh(project, "ls src"), "a");
  },
});

test("a workspace follows files that become folders, and attributes that change", async () => {
  const project = await Project.of({ a: "a", "b/c": "c", text: "one\n" }).commit();
  await sh(project, "true");
  await shIn(project.root, "rm -r a b; mkdir a; echo 1 > a/x; echo 2 > b");
  await project.commit();
  assert.equal(await sh(project, "cat a/x b"), "1\n2");
  project.write(".gitattributes", "text eol=crlf\n");
  await project.commit();
  assert.equal(await sh(project, "wc -c < text"), "5");
});

test("git works in a workspace, and the user's repository sees nothing of it", async () => {
  const project = await Project.of({ "a/v": "1", "b/t": "2", "app/x": "3" }).commit("first");
  await project.git("tag", "v1");
  await project.git("sparse-checkout", "set", "--sparse-index", "a", "app");
  for (
    const hook of ["post-checkout", "post-index-change", "pre-commit", "reference-transaction"]
  ) {
    fs.writeFileSync(project.path(`.git/hooks/${hook}`), `#!/bin/sh\ntouch ${project.root}/ran\n`);
    fs.chmodSync(project.path(`.git/hooks/${hook}`), 0o755);
  }
  const look = () => shIn(project.root, "find . -type f | sort | xargs cksum");
  const before = await look();
  const script = `cat ../b/t; echo; git describe --tags; git rev-parse --show-prefix; git status -s
    echo new > x; git commit -qam second; git branch -f main; git tag v2; git log --format=%s`;
  assert.equal(await sh({ root: project.path("app") }, script), "2\nv1\napp/\nsecond\nfirst");
  assert.equal(await look(), before);
});

test("changedFiles names the tracked files whose content a run changed", async () => {
  const project = await Project.of({ a: "a", b: "b", "c/d": "d" }).commit();
  await inWorkspace(project, {}, async ({ root, changedFiles }) => {
    assert.deepEqual(await changedFiles(), []);
    await shIn(root, "printf a > a; printf B > b; rm c/d; touch new; git commit -qam hide");
    assert.deepEqual(await changedFiles(), ["b", "c/d"]);
  });
});

test("a required filter finds its key in the user's git folder", async () => {
  const project = await Project.of().commit();
  const filter = 'tr a-z "$(cat "$(git rev-parse --git-common-dir)/key")" && ' +
    'test -f "$(git rev-parse --git-common-dir)/key"';
  project.write(".git/key", "n-za-m");
  for (const [key, value] of Object.entries({ clean: filter, smudge: filter, required: "true" })) {
    await project.git("config", `filter.crypt.${key}`, value);
  }
  project.write(".gitattributes", "secret filter=crypt\n");
  project.write("secret", "plain\n");
  await project.commit();
  const script = "cat secret; touch secret; git status -s; git cat-file blob HEAD:secret";
  assert.equal(await sh(await project.worktree("other"), script), "plain\ncynva");
});

for (const option of ["--object-format=sha256", "--ref-format=reftable"]) {
  test(`a repository made with ${option} has workspaces`, async () => {
    const project = Project.of({ a: "a" });
    // Git has reftable from 2.45 on.
    await project.git("init", "-q", "-b", "main", option).catch(() => {});
    await project.commit("first");
    assert.equal(await sh(project, "git status -s; git log --format=%s main; cat a"), "first\na");
  });
}

test("a shallow, partial and sparse clone gives the whole tree", async () => {
  const origin = await (await Project.of({ "deep/a": "a" }).commit()).commit("second");
  await origin.git("config", "uploadpack.allowFilter", "true");
  const clone = new Project();
  await clone.git(
    "clone",
    "--depth=1",
    "--filter=blob:none",
    "--sparse",
    `file://${origin.root}`,
    ".",
  );
  assert.equal(await sh(clone, "git log --format=%s; cat deep/a"), "second\na");
});

test("a partial clone does not ask its remote for another repository's commit", async () => {
  const origin = await Project.of({ a: "only here" }).commit();
  await origin.git("config", "uploadpack.allowFilter", "true");
  const [clone, log] = [new Project(), newLog()];
  await clone.git("clone", "--filter=blob:none", `file://${origin.root}`, ".");
  await clone.git("config", "remote.origin.uploadpack", `echo 1 >> ${log.path}; git upload-pack`);
  await sh(await Project.of({ b: "only there" }).commit(), "true");
  assert.equal(await sh(clone, "cat a"), "only here");
  assert.deepEqual(log.lines(), []);
});

async function withSubmodules() {
  const inner = await Project.of({ w: "inner\n" }).commit();
  const library = await Project.of({ v: "old\n" }).commit();
  const project = await Project.of().commit();
  for (const [parent, child, name] of [[library, inner, "inner"], [project, library, "lib"]]) {
    const url = `../${child.root.split("/").at(-1)}`;
    await shIn(parent.root, `git submodule -q add ${url} ${name}`, MAY_USE_FILES);
    await parent.commit();
  }
  await shIn(project.root, "git submodule -q update --init --recursive", MAY_USE_FILES);
  return { project, library };
}

test("submodules are at their commits, taken from the user's own objects", async () => {
  const { project, library } = await withSubmodules();
  fs.rmSync(library.root, { recursive: true });
  project.write("lib/v", "unpushed\n");
  await shIn(project.path("lib"), "git commit -qam unpushed");
  await project.commit();
  project.write("lib/v", "uncommitted\n");
  await inWorkspace(project, {}, async ({ root, changedFiles }) => {
    await shIn(root, "echo edited > lib/inner/w; touch lib/new");
    assert.deepEqual(await changedFiles(), ["lib/inner/w"]);
  });
  const script = "cat lib/v lib/inner/w; ls lib; git status -s; git -C lib log -1 --format=%s";
  const expected = "unpushed\ninner\ninner\nv\nunpushed";
  assert.equal(await sh(project, script), expected);
  assert.equal(await sh(await project.worktree("other"), script), expected);
});

test("a submodule that the user lacks is fetched, and a commit that is nowhere is named", async () => {
  const { project } = await withSubmodules();
  const clone = new Project();
  await clone.git("clone", "-q", project.root, ".");
  await assert.rejects(sh(clone, "true"), { code: "SUBMODULE_MISSING", message: /not allowed/ });
  await withEnv(MAY_USE_FILES, async () => {
    assert.equal(await sh(clone, "cat lib/v lib/inner/w"), "old\ninner");
    await clone.git("update-index", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
    await clone.git("commit", "-qm", "lost");
    await assert.rejects(sh(clone, "true"), {
      code: "SUBMODULE_MISSING",
      message: /submodule lib: its commit 1{12} is not in your clone, and its remote lacks it too/,
    });
  });
});
