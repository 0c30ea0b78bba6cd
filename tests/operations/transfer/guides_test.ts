/** The skills, guides and prompts name only commands, flags and tools that exist. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parse } from "yaml";
import { CATALOG } from "../../../src/catalog/mod.ts";
import { parseArguments, splitCommand } from "../../../src/cli/arguments.ts";
import { Project, REPOSITORY } from "../../support/project.ts";

const read = (name) => fs.readFileSync(path.join(REPOSITORY, name), "utf8").replaceAll("\r", "");
const SKILLS = [
  "stepwell",
  "stepwell-capture",
  "stepwell-graph",
  "stepwell-plan",
  "stepwell-workspace",
];
const MOVING = "docs/moving-from-roadmap-skill.md";
const FILES = [
  ...SKILLS.map((name) => `skills/${name}/SKILL.md`),
  ...["planning", "capturing"].map((name) => `src/mcp/prompts/${name}.ts`),
  "docs/import-export.md",
  MOVING,
];
const TOOL_ROW = /^\| `([a-z]+(?:_[a-z]+)+)` +\|(.*?)\|/gm;
const toolNamed = (name) => CATALOG.find(({ tool }) => tool?.name === name);

Deno.test("every command that a guide shows exists, with its flags", async () => {
  const lines = FILES.flatMap((
    file,
  ) => [...read(file).matchAll(/(?:`|^ *)stepwell ([^`\n#$\\]+)/gm)])
    .map(([, line]) => line).filter((line) => !line.startsWith("keeps "));
  assert.ok(lines.length > 50);
  for (const line of lines) {
    const args = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    const { entry, rest } = splitCommand(args, CATALOG);
    assert.ok(entry, `no such command: ${line}`);
    const { operation } = await entry.load();
    assert.doesNotThrow(() => parseArguments(rest, { operation, command: entry.command }), line);
  }
});

Deno.test("every tool that a guide names exists", () => {
  const names = FILES.flatMap((file) =>
    read(file).match(/(?<=`)(?:docs|backlog|progress|roadmap|projects|archive|\w+_web)_[a-z_]+/g)
  ).filter(Boolean);
  assert.ok(names.length > 50);
  assert.deepEqual(names.filter((name) => !toolNamed(name)), []);
});

Deno.test("the table has 31 tools of roadmap-skill, and real parameters for each", async () => {
  const rows = [...read(MOVING).matchAll(TOOL_ROW)];
  assert.equal(new Set(rows.map(([, theirs]) => theirs)).size, 31);
  for (const [, theirs, ours] of rows) {
    let params;
    for (const [, name, value] of ours.matchAll(/`(\w+)(?:: "(\w+)")?`/g)) {
      if (toolNamed(name)) params = (await toolNamed(name).load()).operation.params;
      else {assert.ok(
          value ? params[name].json.enum.includes(value) : params[name],
          `${theirs}: ${name}`,
        );}
    }
    assert.ok(params, theirs);
  }
});

Deno.test("each skill has the front matter that the Agent Skills format asks for", () => {
  for (const skill of SKILLS) {
    const { name, description } = parse(read(`skills/${skill}/SKILL.md`).split(/^---$/m)[1]);
    assert.equal(name, skill);
    assert.ok(description.includes("Use when") && description.length <= 1024, skill);
  }
});

Deno.test("the batch that the capture skill shows can be applied", async () => {
  const [, json] = /```json\n([^`]+)```/.exec(read("skills/stepwell-capture/SKILL.md"));
  const project = Project.fresh();
  await project.apply("batch", { operations: JSON.parse(json) });
  assert.match(project.read("BACKLOG.md"), /Parent:\*\* H1/);
});
