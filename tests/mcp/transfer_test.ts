import assert from "node:assert/strict";
import { beads, link } from "../importers/sources.ts";
import { connect } from "../support/mcp.ts";
import { Project, run } from "../support/project.ts";

const PROMPTS = {
  "suggest-tasks": { limit: "500" },
  "auto-prioritize": {},
  "add-task-details": { id: "M1" },
  "quick-capture": { idea: "Cache the ferry timetable ``` offline" },
  "open-web-ui": { port: "4000" },
};

async function promptText({ client }, name, args = PROMPTS[name]) {
  return (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
}

Deno.test("prompts and figures follow the project as it changes", async () => {
  const project = Project.of();
  await using server = await connect({
    args: ["mcp", "--tools", "plan,roadmap"],
    cwd: project.root,
  });
  const { client } = server;
  await assert.rejects(promptText(server, "suggest-tasks"), /has no STEPWELL plan/);
  const content = beads(
    { id: "a", title: "Parse the timetable", due_at: "2020-01-01", labels: ["data"] },
    { id: "b", title: "Show departures", priority: 0, dependencies: [link("blocks", "a")] },
    { id: "c", status: "closed" },
  );
  await server.call("docs_import", { content, dryRun: false });

  const { prompts } = await client.listPrompts();
  assert.deepEqual(prompts.map(({ name }) => name), Object.keys(PROMPTS));
  const expected = {
    "suggest-tasks":
      /Ready \(1 of 2 open\):\n```text\nM1 Parse the timetable \(.*unblocks 1\)\n```/,
    "auto-prioritize": /M1 Parse the timetable .*overdue by \d+ days; holds up K1/,
    "add-task-details": /### \[ \] M1 — Parse[^]*Waiting for it:\n```text\nK1 Show departures/,
    "quick-capture": /``````text\nCache[^]*similar:\n```text\nM1 Parse[^]*in use:\n```text\ndata\n/,
    "open-web-ui": /`open_web_interface` and port: 4000[^]*2 todo/,
  };
  for (const name in PROMPTS) assert.match(await promptText(server, name), expected[name]);
  await assert.rejects(promptText(server, "add-task-details", { id: "m99" }), /item id: M99/);
  await assert.rejects(promptText(server, "quick-capture", {}), /missing idea/);
  await assert.rejects(promptText(server, "other", {}), /unknown prompt/);

  const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  const figures = await read(`stepwell://${encodeURIComponent(project.root)}/figures`);
  assert.deepEqual(figures.items, { done: 1, total: 3, percent: 33 });
  assert.deepEqual(figures.byStatus, {
    suggested: 0,
    todo: 2,
    doing: 0,
    review: 0,
    blocked: 0,
    done: 1,
    removed: 0,
  });
  assert.deepEqual([figures.ready, figures.byPriority.critical], [1, 1]);
  assert.deepEqual(figures.overdue.items.map(({ id }) => id), ["M1"]);
  assert.equal((await client.listResources()).resources.length, 4);
  await server.call("roadmap_projects", { action: "add", path: project.root });
  const { projects } = await read("stepwell://projects");
  assert.equal(projects.at(-1).figures.open, 2);
  await server.call("roadmap_projects", { action: "remove", project: project.root });

  await server.call("archive_item", { id: "M1", dryRun: false });
  assert.match(
    await promptText(server, "suggest-tasks", { limit: "" }),
    /text\nK1 Show departures/,
  );
});

Deno.test("prompts stay short on a large project, and a long export goes to a file", async () => {
  const project = Project.of();
  const issues = Array.from({ length: 400 }, (_, index) => ({
    id: `b${index}`,
    title: `Ferry ${index} ${"timetable ".repeat(90)}`,
    description: index === 0 ? "words ".repeat(20_000) : "",
    labels: [`tag ${index} ${"x".repeat(50)}`],
    status: index % 3 === 1 ? "in_progress" : "open",
    dependencies: index % 3 === 2 ? [link("blocks", "b0")] : [],
  }));
  await project.apply("import", { content: beads(...issues) });
  await using server = await connect({ cwd: project.root });
  for (const name in PROMPTS) {
    const { length } = await promptText(server, name);
    assert.ok(length < 16_000, `${name} has ${length} characters`);
  }
  assert.match(await promptText(server, "open-web-ui"), /`stepwell web --port 4000`/);

  await using roadmap = await connect({ args: ["mcp", "--tools", "roadmap"], cwd: project.root });
  assert.match(await roadmap.error("docs_export"), /too long for a reply\. Give output/);
  await roadmap.call("docs_export", { output: "backup.json" });
  assert.equal(
    JSON.parse(project.read("backup.json")).files["BACKLOG.md"],
    project.read("BACKLOG.md"),
  );
});

Deno.test("over MCP a path can start at the home folder", async () => {
  const home = Project.of({ "issues.jsonl": beads({ id: "a" }) });
  // The server must still find the modules that Deno keeps below the real home.
  const { stdout } = await run(Deno.execPath(), ["info", "--json"]);
  const env = { HOME: home.root, USERPROFILE: home.root, DENO_DIR: JSON.parse(stdout).denoDir };
  const args = ["mcp", "--tools", "roadmap"];
  await using mcp = await connect({ cwd: Project.fresh().root, args, env });
  assert.equal((await mcp.call("docs_import", { path: "~/issues.jsonl" })).counts.open, 1);
  await mcp.call("docs_export", { output: "~/backup.json" });
  assert.match(home.read("backup.json"), /stepwell-backup/);
});
