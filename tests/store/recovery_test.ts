import assert from "node:assert/strict";
import fs from "node:fs";
import { isWindows, Project } from "../support/project.ts";
import { assertRecovers, demoPlan, seenByReader, statesThrough } from "./after_crash.ts";
import { CHANGING, intercept } from "./faults.ts";
import { write } from "./scenarios.ts";

const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";
const [BEFORE, AFTER] = await statesThrough(["archive"]);

/** A copy of the project for each step of `action`, as a kill at that step would leave it. */
async function wrecksOf(project, action) {
  const wrecks = [];
  using _ = intercept(CHANGING, () => {
    const wreck = Project.copy(project.root);
    fs.rmSync(wreck.path(".stepwell/local/lock"), { recursive: true, force: true });
    if (fs.existsSync(project.path(".stepwell/local/history"))) {
      fs.mkdirSync(wreck.path(".stepwell/local/history"), { recursive: true });
    }
    wrecks.push(wreck);
  });
  await action();
  return wrecks;
}

/** An archive of H5, killed after it counted, with `placed` of its two files in place. */
async function interrupted(placed) {
  const project = demoPlan();
  const wrecks = await wrecksOf(project, () => write(project.root, "archive"));
  return wrecks.find((wreck) =>
    fs.existsSync(wreck.path(".stepwell/local/journal.json")) &&
    ["BACKLOG.md", ARCHIVE].filter((path) => wreck.read(path) === AFTER[path]).length === placed
  );
}

const EDITS = {
  "BACKLOG.md": ["Track repairs", "Track all repairs"],
  [ARCHIVE]: ["Native phone app", "Native app"],
};
const edited = (state, edits = EDITS) =>
  Object.fromEntries(
    Object.entries(state).map(([path, text]) => [
      path,
      edits[path] ? text.replace(...edits[path]) : text,
    ]),
  );
const editByHand = (project, edits = EDITS) =>
  Object.entries(edits).forEach(([path, edit]) => project.replace(path, ...edit));

Deno.test("recovery finishes a change around hand edits, and it can then be undone", async () => {
  for (const placed of [0, 1, 2]) {
    const project = await interrupted(placed);
    editByHand(project);
    await assertRecovers(project, [edited(AFTER)], `${placed} in place`);
    await project.apply("undo");
    assert.deepEqual(project.snapshot(), edited(BEFORE));
  }
});

Deno.test("recovery around a hand edit keeps who made the change", async () => {
  const project = await interrupted(0);
  project.replace(".stepwell/local/journal.json", '"files":', '"actor":"agent-7","files":');
  editByHand(project);
  await seenByReader(project);
  assert.equal(JSON.parse(project.read(".stepwell/local/history/1.json")).actor, "agent-7");
});

Deno.test("recovery takes a change back where a hand edit is in its way", async () => {
  const cases = [
    [0, { "BACKLOG.md": ["a slow server", "a very slow server"] }],
    [0, { "BACKLOG.md": [/2027-01-15\n.*\n/, "$&- **Note:** must stay with H5\n"] }],
    [1, { [ARCHIVE]: [/\n$/, ""] }],
  ];
  for (const [placed, edits] of cases) {
    const project = await interrupted(placed);
    editByHand(project, edits);
    await assertRecovers(project, [edited(BEFORE, edits)], JSON.stringify(edits));
  }
});

Deno.test("recovery leaves no half when git has restored a file or cleaned a staged one", async () => {
  const restored = await interrupted(1);
  restored.write("BACKLOG.md", BEFORE["BACKLOG.md"]);
  await assertRecovers(restored, [BEFORE], "git checkout");

  const cleaned = await interrupted(1);
  for (const path of Object.keys(cleaned.snapshot())) {
    if (!(path in BEFORE)) fs.rmSync(cleaned.path(path));
  }
  await assertRecovers(cleaned, [BEFORE], "git clean");
});

Deno.test("recovery survives a kill at each of its own steps", async () => {
  const inTheWay = { [ARCHIVE]: [/\n$/, ""] };
  for (const [edits, state] of [[{}, AFTER], [EDITS, AFTER], [inTheWay, BEFORE]]) {
    const project = await interrupted(1);
    editByHand(project, edits);
    for (const wreck of await wrecksOf(project, () => seenByReader(project))) {
      await assertRecovers(wreck, [edited(state, edits)], JSON.stringify(edits));
    }
  }
});

Deno.test("recovery touches nothing where it can go neither way, and says so once", async () => {
  const project = await interrupted(1);
  const edits = { "BACKLOG.md": ["done (queued)", "done (sent)"], [ARCHIVE]: [/\n$/, ""] };
  editByHand(project, edits);
  const expected = edited({ ...BEFORE, "BACKLOG.md": AFTER["BACKLOG.md"] }, edits);
  const { hint, code } = await seenByReader(project).catch((error) => error);
  assert.equal(code, "RECOVERY_CONFLICT");
  assert.match(fs.readFileSync(/kept in (.*\.json)/.exec(hint)[1], "utf8"), /Send mail/);
  assert.deepEqual(await seenByReader(project), expected);
  assert.deepEqual(project.snapshot(), expected);
});

Deno.test("a hand edit at any step of a write is kept", async () => {
  let hasEdited = true;
  for (let step = 1; hasEdited; step++) {
    const project = demoPlan();
    hasEdited = false;
    let error;
    {
      // Before a file's own rename there is no moment left in which to look at it.
      using _ = intercept(CHANGING, ({ number, name, path }) => {
        if (hasEdited || number < step || (name === "rename" && path.endsWith("-tmp"))) return;
        editByHand(project);
        hasEdited = true;
      });
      await write(project.root, "archive").catch((thrown) => error = thrown);
    }
    const state = error?.code === "STALE_PLAN" ? BEFORE : AFTER;
    if (hasEdited) await assertRecovers(project, [edited(state)], `an edit at step ${step}`);
  }
});

Deno.test("a journal that is damaged, or names files elsewhere, changes nothing", async () => {
  const outside = Project.of({ "kept.txt": "kept\n" });
  const file = (path, more) => ({
    path,
    before: "x\n",
    edits: null,
    staged: "a.stepwell-tmp",
    ...more,
  });
  const journals = [
    [],
    [file("README.md", { staged: outside.path("kept.txt") })],
    [file(outside.path("new.txt")), file("BACKLOG.md", { staged: "b.stepwell-tmp" })],
  ].map((files) => JSON.stringify({ version: files.length && 1, entry: 1, summary: "x", files }));
  for (const journal of ["{", "null", ...journals]) {
    const project = demoPlan();
    project.write(".stepwell/local/journal.json", journal);
    project.write("b.stepwell-tmp", "");
    await assert.rejects(seenByReader(project), { code: "RECOVERY_CONFLICT" });
    assert.deepEqual(await seenByReader(project), BEFORE);
    assert.deepEqual(outside.snapshot(), { "kept.txt": "kept\n" });
  }
});

Deno.test(
  "modes and symbolic links survive a write and its undo",
  { ignore: isWindows },
  async () => {
    const project = demoPlan();
    const elsewhere = Project.of({ "plan.md": BEFORE["BACKLOG.md"] });
    fs.rmSync(project.path("BACKLOG.md"));
    fs.symlinkSync(elsewhere.path("plan.md"), project.path("BACKLOG.md"));
    fs.chmodSync(elsewhere.path("plan.md"), 0o600);
    fs.chmodSync(project.path(ARCHIVE), 0o775);
    const modeOf = (path) => fs.statSync(project.path(path)).mode & 0o777;
    const check = (state) => {
      assert.deepEqual(elsewhere.snapshot(), { "plan.md": state["BACKLOG.md"] });
      assert.ok(fs.lstatSync(project.path("BACKLOG.md")).isSymbolicLink());
      assert.deepEqual([modeOf("BACKLOG.md"), modeOf(ARCHIVE)], [0o600, 0o775]);
    };
    await write(project.root, "archive");
    check(AFTER);
    assert.equal(modeOf(".stepwell/local/history/1.json"), 0o600);
    await project.apply("undo");
    check(BEFORE);
  },
);

Deno.test(
  "a mode that was set after the kill survives recovery",
  { ignore: isWindows },
  async () => {
    const project = await interrupted(1);
    fs.chmodSync(project.path(ARCHIVE), 0o600);
    await assertRecovers(project, [AFTER], "chmod");
    assert.equal(fs.statSync(project.path(ARCHIVE)).mode & 0o777, 0o600);
  },
);

Deno.test("a read-only plan file is refused by name, and no other file changes", async () => {
  const project = demoPlan();
  fs.chmodSync(project.path(ARCHIVE), 0o444);
  await assert.rejects(write(project.root, "archive"), { code: "READ_ONLY", message: /ARCHIVE/ });
  fs.chmodSync(project.path(ARCHIVE), 0o644);
  await assertRecovers(project, [BEFORE], "read-only");
});

Deno.test("two paths to one file are refused", { ignore: isWindows }, async () => {
  const project = demoPlan();
  fs.rmSync(project.path(ARCHIVE));
  fs.symlinkSync(project.path("BACKLOG.md"), project.path(ARCHIVE));
  await assert.rejects(write(project.root, "archive"), { code: "SAME_FILE" });
  assert.equal(project.read("BACKLOG.md"), BEFORE["BACKLOG.md"]);
});
