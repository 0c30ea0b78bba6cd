/** Whatever was done before, an item is archived as proven only if its checks pass afresh. */
import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { PipelineProject, shellTest } from "../pipeline/project.ts";

/** For a longer search, set both. */
const SEED = Number(Deno.env.get("STEPWELL_MODEL_SEED") ?? 1);
const ROUNDS = Number(Deno.env.get("STEPWELL_MODEL_ROUNDS") ?? 30);

const BUILD = "mkdir -p dist && cp app dist/";
const STEPS = [
  { name: "build", run: BUILD, inputs: ["app"], output: "text" },
  { name: "tests", run: "./test.sh", output: "text" },
  { name: "load", run: "cat data", inputs: ["data"], pure: true, needs: [] },
  // It reads more than it declares, as real steps do.
  { name: "score", run: "grep -q good rules && cat", each: "$", inputs: ["data"] },
  { name: "accept", run: "grep -vx 0 || grep -q good app", needs: [], output: "text" },
];
const FILES = {
  ...starterFiles({ name: "test", stamp: "2026-01-01T00:00" }),
  ".gitignore": "dist/\n",
  ".stepwell/cases/default.json": '{"input": 1, "snapshot": {"score[0]": 1}}',
  ".stepwell/cases/edge.json": '{"input": 0}',
  "test.sh": "grep -q good dist/app",
  "other.json": "2",
  app: "good",
  rules: "good",
  data: "[1]",
};
const CODE = ["app", "rules", "data", "test.sh"];
const CHECKS = ["tests", "score", "accept"];

const git = (...args) => (project) => attempt(project.git(...args, "--", ...CODE));
const edit = (file, text) => (project) => project.write(file, text);
const stash = git("stash", "push");

const change = fc.constantFrom(
  edit("app", "bad"),
  edit("app", "good"),
  edit("rules", "bad"),
  edit("data", "[2]"),
  edit("dist/app", "good, and built by hand on another tree"),
  (project) => fs.chmodSync(project.path("test.sh"), 0o644),
  stash,
  git("checkout", "stash"),
  git("checkout", "broken"),
  git("checkout", "main"),
);
const maybe = (...values) => fc.constantFrom(undefined, undefined, undefined, ...values);
const run = fc.record({
  to: maybe("tests", "score"),
  from: maybe("tests"),
  source: maybe({ case: "edge" }, { input: "other.json" }),
}).map(({ source, ...input }) => (project) =>
  attempt(project.pipeline("run", { ...input, ...source }))
);
const check = fc.record({ to: maybe(...CHECKS), case: maybe("default") })
  .map((input) => (project) => project.pipeline("check", input));
const everyCase = fc.constant(async (project) => {
  for (const name of ["default", "edge"]) await project.pipeline("run", { case: name });
});

/** Half of the rounds start from the committed code, or hardly any would pass. */
const round = fc.record({
  actions: fc.tuple(maybe(stash, stash, stash), change, fc.oneof(run, check, everyCase)),
  verify: maybe(true),
});

/** Refusals, as of a resume without an earlier run, are part of the game. */
async function attempt(call) {
  try {
    return await call;
  } catch (error) {
    assert.ok(error.hint || /^git /.test(error.message), error);
    return undefined;
  }
}

/** On a copy, so that looking changes neither the cache nor `dist/`. */
async function passesAfresh(project, step) {
  const copy = new PipelineProject();
  const filter = (path) => !/[\\/](?:\.git|local)$/.test(path);
  fs.cpSync(project.root, copy.root, { recursive: true, filter });
  fs.chmodSync(copy.path("test.sh"), fs.statSync(project.path("test.sh")).mode);
  return (await copy.pipeline("check", { to: step, noCache: true })).failed === 0;
}

shellTest("an item is archived as proven only if `check --no-cache` passes its steps", async () => {
  const project = new PipelineProject(STEPS, { ...FILES, app: "bad" });
  fs.chmodSync(project.path("test.sh"), 0o755);
  await project.commit();
  await project.git("branch", "broken");
  project.write("app", "good");
  await project.commit();

  const open = new Map();
  const passing = new Set();
  let proven = 0;
  const rounds = await fc.sample(round, { seed: SEED, numRuns: ROUNDS, unbiased: true });
  for (const [at, { actions, verify }] of rounds.entries()) {
    for (const action of actions) await action?.(project);
    const tree = CODE.map((file) => project.read(file) + fs.statSync(project.path(file)).mode);
    for (const check of CHECKS) {
      const id = open.get(check) ??
        (await project.apply("add", { title: "Work", priority: "high", check })).id;
      open.set(check, id);
      if (!await attempt(project.apply("archive", { id, verify }))) continue;
      open.delete(check);
      proven++;
      const key = `${check} on ${tree}`;
      assert.ok(passing.has(key) || await passesAfresh(project, check), `round ${at}: ${key}`);
      passing.add(key);
    }
  }
  assert.ok(proven > ROUNDS / 2 && proven < 2.5 * ROUNDS, `${proven} were proven`);
});
