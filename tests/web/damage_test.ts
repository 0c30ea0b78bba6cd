import assert from "node:assert/strict";
import fs from "node:fs";
import { readDamage } from "../../src/web/server/damage.ts";
import { Project } from "../support/project.ts";

const H5 = "### [ ] H5 — Send mail through a queue — 🟠";
const heading = (line) => (text) => text.replace(H5, line);

/** Each with the line that must be named. H5 stands on line 36. */
const KINDS = {
  "conflict markers": [heading(`<<<<<<< HEAD\n${H5}\n=======\n>>>>>>> other`), 36],
  "a doubled ID": [heading(H5.replace("H5", "H4")), 36],
  "no box": [heading(H5.replace("[ ] ", "")), 36],
  "a box without its blank": [heading(H5.replace("[ ]", "[]")), 36],
  "a box with another mark": [heading(H5.replace("[ ]", "[-]")), 36],
  "one # too few": [heading(H5.slice(1)), 36],
  "one # too many": [heading(`#${H5}`), 36],
  "no blank after the #": [heading(H5.replace("### ", "###")), 36],
  "an indented heading": [heading(`    ${H5}`), 36],
  "a bullet for a heading": [heading(H5.replace("###", "-")), 36],
  "no #": [heading(H5.replace("### ", "")), 36],
  "no ID": [heading(H5.replace("H5 — ", "")), 36],
  "a tick": [heading(H5.replace("[ ]", "[x]")), 36],
  "an open fence": [heading(`\`\`\`\n${H5}`), 36],
  "an open comment": [heading(`<!--\n${H5}`), 36],
  "an unknown status": [heading(`${H5}\n- **Status:** soonish`), 37],
  "an unknown dependency": [heading(`${H5}\n- **Depends on:** H99`), 36],
  "an emptied file": [() => "\n", 1],
};

const damageOf = ({ root }) => readDamage([{ id: "demo", root }]);

Deno.test("each kind of damage to BACKLOG.md is reported with its line", async () => {
  const project = Project.copy();
  const whole = project.read("BACKLOG.md");
  assert.deepEqual(await damageOf(project), []);
  const unreported = [];
  for (const [kind, [damage, line]] of Object.entries(KINDS)) {
    project.write("BACKLOG.md", damage(whole));
    const found = await damageOf(project);
    if (!found.some((one) => one.file === "BACKLOG.md" && one.line === line)) unreported.push(kind);
  }
  assert.deepEqual(unreported, []);
});

Deno.test("a file that is missing or cannot be read is damage too", async () => {
  const project = Project.copy();
  fs.writeFileSync(`${project.root}/BACKLOG.md`, new Uint8Array([0x23, 0x20, 0xe4, 0x0a]));
  assert.equal((await damageOf(project))[0].code, "NOT_UTF8");
  fs.rmSync(`${project.root}/BACKLOG.md`);
  assert.equal((await damageOf(project))[0].code, "MISSING_FILE");
});
