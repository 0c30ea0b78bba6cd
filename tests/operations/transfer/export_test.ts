import assert from "node:assert/strict";
import fs from "node:fs";
import { refuses } from "../../importers/sources.ts";
import { isWindows, Project } from "../../support/project.ts";

function awkwardProject() {
  const project = Project.copy();
  project.write("BACKLOG.md", `\uFEFF${project.read("BACKLOG.md").replaceAll("\n", "\r\n")}`);
  project.write("docs/archive/BACKLOG_ARCHIVE.p1.md", "# Shard \x1b\x7f\x85\u2028 🌱\rno line end");
  project.write(".stepwell/pipeline.yaml", "version: 1\n");
  project.write(".stepwell/cases/größe.json", "");
  return project;
}

async function backupWith(files) {
  const backup = JSON.parse((await Project.fresh().call("export")).text);
  return JSON.stringify({ ...backup, files: { ...backup.files, ...files } });
}

Deno.test("a backup printed by the CLI restores byte for byte", async () => {
  const project = awkwardProject();
  project.write(".stepwell/local/private", "stays here");
  const { stdout } = await project.cli("export");
  assert.doesNotMatch(stdout, /stays here/);
  const path = Project.of({ "backup.json": stdout }).path("backup.json");
  const target = Project.of();
  assert.equal((await target.cli("import", path)).code, 0);
  assert.deepEqual(fs.readdirSync(target.root), []);
  await target.cli("import", path, "--apply");
  assert.deepEqual(target.snapshot(), project.snapshot());
  assert.deepEqual((await target.apply("import", { path })).written, []);
});

Deno.test("a backup replaces other content only when told to, and that can be undone", async () => {
  const source = Project.copy();
  const content = (await source.call("export")).text;
  const target = awkwardProject();
  const before = target.snapshot();
  await refuses(target, { content }, { code: "BACKUP_CONFLICT", message: /BACKLOG\.md/ });
  const { warnings } = await target.apply("import", { content, replace: true });
  assert.equal(target.read("BACKLOG.md"), source.read("BACKLOG.md"));
  assert.ok(!fs.existsSync(target.path("docs/archive/BACKLOG_ARCHIVE.p1.md")));
  assert.match(warnings.join(), /pipeline\.yaml is not in the backup, and stays/);
  await target.apply("undo");
  assert.deepEqual(target.snapshot(), before);
});

Deno.test("a backup goes over a plan that init has just made", async () => {
  const [source, target] = [Project.copy(), Project.of()];
  await target.call("init", { locale: "de" });
  await target.apply("import", { content: (await source.call("export")).text });
  assert.deepEqual(target.snapshot(), source.snapshot());
});

Deno.test("a backup can write no other path", async () => {
  const paths = [
    "README.md",
    "../outside.md",
    ".git/config",
    ".stepwell/../README.md",
    ".stepwell/..\\README.md",
    ".stepwell/local/journal.json",
    ".stepwell/LOCAL/lock",
    ".stepwell/local./lock",
    ".stepwell//local/lock",
    ".stepwell/.git/config",
    "docs/archive/BACKLOG_ARCHIVE\\..\\..\\..\\README.md",
  ];
  for (const path of paths) {
    const input = { content: await backupWith({ [path]: "x" }), replace: true };
    await refuses(Project.of(), input, { message: /no file of a plan/ });
  }
});

Deno.test("a backup neither reads nor writes through a link", { ignore: isWindows }, async () => {
  const elsewhere = Project.of({ "a.json": "kept" });
  const project = Project.fresh({ ".stepwell/image.bin": new Uint8Array([0xff]) });
  fs.symlinkSync(elsewhere.root, project.path(".stepwell/cases"));
  const { text, warnings } = await project.call("export");
  assert.doesNotMatch(text, /\.stepwell\//);
  assert.match(warnings.join(), /cases .* no plain file.*image\.bin .* not UTF-8/);
  const content = await backupWith({ ".stepwell/cases/a.json": "changed" });
  await refuses(project, { content, replace: true }, { code: "UNSAFE_PATH" });
  assert.equal(elsewhere.read("a.json"), "kept");
});

Deno.test("a damaged or newer backup is refused", async () => {
  const whole = await backupWith({});
  const cases = [
    [whole.replace('"version":1', '"version":2'), /version 2/],
    [await backupWith({ "PROGRESS.md": undefined }), /lacks PROGRESS\.md/],
    [await backupWith({ "PROGRESS.md": 3 }), /is not text/],
    [await backupWith({ ".stepwell/a": "", ".stepwell/a/b": "" }), /file and as a folder/],
  ];
  for (const [content, message] of cases) await refuses(Project.of(), { content }, { message });
});

Deno.test("export --output replaces an earlier export and nothing else", async () => {
  const project = Project.fresh({ "notes.json": "{}" });
  for (const output of ["out.json", "out.json", "out.csv", "out.csv"]) {
    assert.equal((await project.call("export", { output })).format, output.slice(4));
  }
  const before = project.snapshot();
  assert.equal(JSON.parse(before["out.json"]).files["BACKLOG.md"], before["BACKLOG.md"]);
  for (const output of ["notes.json", "BACKLOG.md", ".stepwell/x.json", "docs", "no/such.json"]) {
    await assert.rejects(project.call("export", { output }), { code: "INVALID_OUTPUT" });
  }
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("export --output replaces a CSV of 1.0.0, which has fewer columns", async () => {
  const header =
    "id,title,status,priority,assignee,due,tags,depends_on,parent,note,imported_from,text";
  const project = Project.fresh({
    "items.csv": `\uFEFF${header}\n"H1","Old"\n`,
    "own.csv": "id,title\n",
  });
  await project.call("export", { output: "items.csv" });
  assert.equal(project.read("items.csv"), `\uFEFF${header},state,deferred_until,verdict\n`);
  await assert.rejects(project.call("export", { output: "own.csv" }), { code: "INVALID_OUTPUT" });
});

Deno.test("the CSV has every item, and no cell that a spreadsheet would compute", async () => {
  const project = Project.fresh();
  const add = (title, more) => project.apply("add", { title, priority: "high", ...more });
  await add('=SUM(1,"2")', { text: " +1\nnext" });
  await add("＠wide", { assignee: "@agent-1", tags: ["-x", "y"], dependsOn: ["H1"] });
  await project.apply("remove", { id: "H1" });
  assert.deepEqual((await project.call("export", { format: "csv" })).text.split("\n"), [
    "\uFEFFid,title,status,priority,assignee,due,tags,depends_on,parent,note,imported_from,text,state,deferred_until,verdict",
    `"H2","'＠wide","todo","high","'@agent-1",,"'-x, y","H1",,,,"'- **Assignee:** @agent-1`,
    "- **Tags:** -x, y",
    '- **Depends on:** H1","ready",,',
    `"H1","'=SUM(1,""2"")","removed","high",,,,,,,,"' +1`,
    'next","removed",,',
    "",
  ]);
});

Deno.test("a restore counts tags and views, and refuses what would select a part", async () => {
  const { text: content } = await Project.copy().call("export");
  const { counts } = await Project.of().call("import", { content });
  assert.deepEqual([counts.tags, counts.views], [7, 2]);
  await refuses(Project.of(), { content, project: "shed" }, { message: /restored whole/ });
});

Deno.test("import says that it does not read CSV", async () => {
  const project = Project.copy();
  await project.call("export", { output: "items.csv" });
  await refuses(project, { path: "items.csv" }, { message: /CSV cannot be imported/ });
});
