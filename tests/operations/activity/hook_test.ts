import assert from "node:assert/strict";
import { Project, STEPWELL, TEST_ENV } from "../../support/project.ts";

async function contextFromHook(project) {
  const { code, stdout, stderr } = await project.cli("brief", "--hook");
  assert.deepEqual([code, stderr], [0, ""]);
  if (stdout === "") return undefined;
  const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
  assert.equal(hookEventName, "SessionStart");
  return additionalContext;
}

Deno.test("the hook gives the brief, with what an agent holds under its client's name", async () => {
  const project = Project.fresh();
  await project.apply("add", { title: 'Label the "jars"' });
  await project.apply("start", {}, { clientName: "claude-code" });
  const context = await contextFromHook(project);
  assert.match(context, /claude-code .* holds M1 — Label the "jars"/);
  assert.equal(`${context}\n`, (await project.cli("brief")).stdout);
});

Deno.test("the hook is silent without a plan, and tells of one that it cannot read", async () => {
  const unrelated = Project.of({ "BACKLOG.md": "- Someone else's list\n" });
  assert.equal(await contextFromHook(unrelated), undefined);
  assert.deepEqual([...Deno.readDirSync(unrelated.root)].map(({ name }) => name), ["BACKLOG.md"]);
  assert.equal((await unrelated.cli("brief")).code, 1);
  const unreadable = Project.fresh({ "BACKLOG.md": new Uint8Array([0x23, 0xff, 0xfe, 0x41]) });
  assert.match(await contextFromHook(unreadable), /^stepwell cannot read the plan: .*BACKLOG\.md/);
});

Deno.test("Gemini CLI gets one brief after each compaction", async () => {
  const project = Project.fresh();
  await project.apply("add", { title: "Label the jars" });
  const afterTool = async (...transcript) => {
    if (transcript.length > 0) project.write("chat.jsonl", transcript.join("\n"));
    const hook = new Deno.Command(Deno.execPath(), {
      args: [...STEPWELL, "brief", "--hook", "--if-compacted"],
      cwd: project.root,
      env: TEST_ENV,
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    const input = JSON.stringify({ transcript_path: project.path("chat.jsonl") });
    await new Blob([input]).stream().pipeTo(hook.stdin);
    const { code, stdout } = await hook.output();
    assert.equal(code, 0);
    return new TextDecoder().decode(stdout);
  };
  const summary = JSON.stringify({ type: "user", content: "<state_snapshot>…</state_snapshot>" });
  assert.equal(await afterTool(), "");
  assert.equal(await afterTool("{}"), "");
  const reply = await afterTool(summary);
  assert.match(reply, /"AfterTool".*M1 — Label the jars/);
  assert.equal(await afterTool(summary, reply), "");
  assert.equal(await afterTool(summary, reply, summary), reply);
});
