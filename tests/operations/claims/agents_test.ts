import assert from "node:assert/strict";
import { planWith } from "../../support/linked_plans.ts";
import { run, STEPWELL } from "../../support/project.ts";

Deno.test("agents on one command line hold their own items, and undo their own changes", async () => {
  const project = await planWith([{}, {}, {}]);
  const as = async (env, ...args) => {
    const words = [...STEPWELL, ...args, "-y", "--json"];
    return JSON.parse((await run(Deno.execPath(), words, { cwd: project.root, env })).stdout);
  };
  const [first, second] = [{ CODEX_THREAD_ID: "a" }, { CODEX_THREAD_ID: "b" }];
  assert.equal((await as(first, "start")).id, "H1");
  assert.equal((await as(second, "start")).id, "H2");
  assert.match(project.read("BACKLOG.md"), /H1[^#]*codex \(.*[^]*H2[^#]*codex 2 \(/);
  assert.equal((await as(first, "start")).resumed, true);
  assert.equal((await as(first, "undo")).undone[0].summary, "start H1");

  await project.apply("update", { id: "H3", title: "A person's" });
  await as(second, "note", "Later");
  assert.equal((await project.apply("undo")).undone[0].summary, "update H3");
});

Deno.test("an agent takes over the item of one whose client has ended", async () => {
  const project = await planWith([{}, {}]);
  const client = new Deno.Command("git", { args: ["stripspace"], stdin: "piped" }).spawn();
  const start = async (pid) => {
    const agent = { client: "claude-code", session: `claude-code ${pid}`, pid };
    return (await project.apply("start", {}, { agent })).id;
  };
  assert.deepEqual([await start(client.pid), await start(Deno.pid)], ["H1", "H2"]);
  await client.stdin.close();
  await client.status;
  assert.equal(await start(Deno.ppid), "H1");
});

Deno.test("a client that sets only a flag is told from another by its process", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  const project = await planWith([{}, {}]);
  // Each client starts every command in a new shell, and the second runs while the first lives.
  const start = `GEMINI_CLI=1 sh -c '"$@" start -y --json; true' shell "$@"`;
  project.write("second.sh", `${start}; true`);
  const first = `${start}; sh second.sh "$@"; ${start}; true`;
  const words = ["-c", first, "client", Deno.execPath(), ...STEPWELL];
  const { stdout } = await run("sh", words, { cwd: project.root });
  assert.deepEqual(stdout.match(/(?<=^\{\s*[^{]*?"id": ?")H\d/gm), ["H1", "H2", "H1"]);
});
