/** A program that follows the docs of 1.1.0 keeps working. Mend the code, not the record. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { unpack } from "../../scripts/released/packing.ts";
import { losses, surfaceOf } from "../../scripts/released/surface.ts";
import { REPOSITORY } from "../support/project.ts";
import { RELEASED } from "./support.ts";

const RELEASE = path.join(RELEASED, "1.1.0");

const ITEM = "id title priority section open text span.start span.end";
const PHASE = "name title goal acceptance scope span raw";
const PREVIEW = "root dryRun planId changes.file changes.description changes.before " +
  "changes.after changes.diff";
const APPLIED = "written verification.ok verification.messages";
const STEP = { phase: "3", step: "3.1", status: "done", unverified: "not sown" };

/** The fields that the docs name, or promise to the original's users. The calls run in order. */
const RESULTS = [
  ["status", {}, "openByPriority openTotal runningPhases nextPriority hashes warnings"],
  ["status", {}, "doneQuote.done doneQuote.total doneQuote.percent nextStep runningSteps.step"],
  ["backlog", {}, `count warnings ${below("items", `${ITEM} location state blockedBy`)}`],
  ["backlog", { limit: 1 }, "nextOffset"],
  ["backlog_show", { id: "H2" }, `id ${below("item", `${ITEM} raw`)}`],
  ["backlog_show", { id: "K1" }, `done.id done.summary ${below("archive", `${ITEM} doneLine`)}`],
  ["progress", {}, "count warnings rows.step rows.name rows.status"],
  ["progress_show", { phase: "1" }, `${PHASE} verification`],
  ["validate", {}, "ok findings warnings"],
  ["search", { query: "bed" }, "results.id results.state"],
  ["log", {}, below("events", "at actor id kind title text")],
  [
    "graph",
    {},
    `${below("nodes", "title priority state blockers")} edges.from edges.to edges.kind`,
  ],
  ["graph", {}, "order layers roots leaves isolated blockers criticalPath cycles"],
  ["pipeline list", {}, "runs"],
  ["start", { assignee: "ada", dryRun: false }, "resumed"],
  ["add", { title: "Rake", priority: "low" }, `id section ${PREVIEW}`],
  ["add", { title: "Rake", priority: "low", detail: "summary" }, "detail changes.afterLines"],
  ["update", { id: "L2", title: "Gate" }, `id ${PREVIEW}`],
  ["archive", { id: "L3", note: "Painted" }, `id note ${PREVIEW}`],
  ["remove", { id: "L3", note: "No paint" }, `id note ${PREVIEW}`],
  ["plan-phase", { phase: "Phase 4", steps: [{ step: "4.1", name: "Pick" }] }, `phase ${PREVIEW}`],
  ["progress-update", STEP, `phase step status completedPhase ${PREVIEW}`],
  ["progress-update", { ...STEP, dryRun: false }, APPLIED],
  ["archive", { id: "L3", dryRun: false }, `entry ${APPLIED}`],
];

function below(parent, fields) {
  return fields.replace(/\S+/g, `${parent}.$&`);
}

/** A list has a field if one of its elements does. */
function has(value, [key, ...rest]) {
  if (key === undefined) return value !== undefined;
  return [value].flat().some((element) => has(element?.[key], rest));
}

Deno.test("the commands, flags, tools, codes and exports of 1.1.0 are still there", async () => {
  const released = JSON.parse(fs.readFileSync(path.join(RELEASE, "surface.json"), "utf8"));
  assert.deepEqual(losses(released, await surfaceOf(REPOSITORY)), []);
});

Deno.test("results still have the fields that 1.1.0 documents", async () => {
  const project = await unpack(path.join(RELEASE, "garden"));
  const lost = [];
  for (const [name, input, fields] of RESULTS) {
    const result = await project.call(name, input);
    const missing = fields.split(" ").filter((field) => !has(result, field.split(".")));
    lost.push(...missing.map((field) => `${name} has lost ${field}`));
  }
  assert.deepEqual(lost, []);
});

Deno.test("a surface may gain offers and drop demands, but not the reverse", () => {
  const small = { add: ["id", "required:id"] };
  const large = { add: ["id", "due"], update: [] };
  assert.deepEqual(losses(small, large), []);
  assert.deepEqual(losses(large, small), [
    "add has lost due",
    "add now requires id",
    "update is gone",
  ]);
});
