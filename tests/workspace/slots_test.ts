import assert from "node:assert/strict";
import fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { Loan } from "../../src/workspace/loan.ts";
import { Workspaces } from "../../src/workspace/workspaces.ts";
import { isWindows, Project, run } from "../support/project.ts";
import { inWorkspace, newLog, sh, withOwnEnv } from "./support.ts";

const test = (name, fn) => Deno.test({ name, fn, ignore: isWindows });
const MODULE = new URL("../../src/workspace/workspaces.ts", import.meta.url).href;

test("uses at the same time get folders, slots and ports of their own", async () => {
  const project = await Project.of({ a: "a" }).commit();
  using slot = await Loan.take(project.root, { holder: "H1", parent: new Project().root });
  const held = [];
  const { promise, resolve } = Promise.withResolvers();
  await Promise.all([1, 2, 3].map(() =>
    inWorkspace(project, {}, ({ top, env }) => {
      if (held.push([top, env.STEPWELL_SLOT, env.PORT]) === 3) resolve();
      return promise;
    })
  ));
  assert.equal(new Set([...held.flat(), slot.env.STEPWELL_SLOT, slot.env.PORT]).size, 11);
});

test("a slot keeps its port until something else listens there", async () => {
  const project = await Project.of().commit();
  const port = await sh(project, "echo $PORT");
  assert.equal(await sh(project, "echo $PORT"), port);
  const server = createServer();
  await new Promise((resolve) => server.listen(Number(port), "127.0.0.1", resolve));
  assert.notEqual(await sh(project, "echo $PORT"), port);
  await new Promise((resolve) => server.close(resolve));
});

test("another process passes over a held workspace, and a dead holder's is reused", async () => {
  const project = await Project.of().commit();
  const script = `import { Workspaces } from ${JSON.stringify(MODULE)};
    await new Workspaces(${JSON.stringify(project.root)}, {}).use("HEAD", {}, ({ env }) => {
      console.log(env.STEPWELL_SLOT);
      Deno.kill(Deno.pid, "SIGKILL");
    });`;
  await inWorkspace(project, {}, async () => {
    assert.equal((await run(Deno.execPath(), ["eval", script])).stdout, "2\n");
    assert.equal(await sh(project, "echo $STEPWELL_SLOT"), "2");
  });
});

test("a free workspace whose set-up fits is preferred, and removeIdle spares one in use", async () => {
  const log = newLog();
  const project = await Project.of({ "package.json": "1" }).commit();
  project.write("package.json", "2");
  await project.commit();
  const [setup, teardown] = ["up", "down"].map((word) =>
    `echo ${word}$STEPWELL_SLOT >> ${log.path}`
  );
  const workspaces = new Workspaces(project.root, { setup, teardown });
  const topOf = (commit) => workspaces.use(commit, {}, ({ top }) => top);
  const tops = await workspaces.use("HEAD", {}, async ({ top }) => [await topOf("HEAD^"), top]);
  assert.deepEqual([await topOf("HEAD^"), await topOf("HEAD")], tops);
  const result = await workspaces.use("HEAD", {}, () => workspaces.removeIdle());
  assert.deepEqual(result, { removed: [tops[0]], notes: [] });
  assert.deepEqual(tops.map((top) => fs.existsSync(top)), [false, true]);
  assert.deepEqual(log.lines(), ["up1", "up2", "down2"]);
});

test("workspaces lie in a private folder of the cache, and go after their repository", async () => {
  const cache = new Project().root;
  const [gone, project] = [await Project.of().commit(), await Project.of().commit()];
  await withOwnEnv({ STEPWELL_WORKSPACES: "", XDG_CACHE_HOME: cache }, async () => {
    const folder = path.join(await sh(gone, "pwd"), "../..");
    assert.equal(path.dirname(folder), `${cache}/stepwell/workspaces`);
    assert.equal(fs.statSync(folder).mode & 0o777, 0o700);
    fs.rmSync(gone.root, { recursive: true });
    await sh(project, "true");
    assert.equal(fs.existsSync(folder), false);
  });
  await withOwnEnv(
    { STEPWELL_WORKSPACES: project.path("in") },
    () => assert.rejects(sh(project, "true"), { code: "NESTED_WORKTREE" }),
  );
});
