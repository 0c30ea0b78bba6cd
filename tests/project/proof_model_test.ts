/** Whatever was done before, an item is archived as proven only if its checks pass afresh. */
import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { PipelineProject, shellTest } from "../pipeline/project.ts";

/** For a longer search, set both. */
const SEED = Number(Deno.env.get("STEPWELL_MODEL_SEED") ?? 1);
const HISTORIES = Number(Deno.env.get("STEPWELL_MODEL_HISTORIES") ?? 4);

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

const step = fc.constantFrom("tests", "score", "accept");
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const action = (kind, fields = {}) => fc.record({ kind: fc.constant(kind), ...fields });
const edit = fc.constantFrom(
  ...["app", "rules"].flatMap((file) => [[file, "good"], [file, "bad"], [file, "good too"]]),
  ["data", "[1]"],
  ["data", "[2]"],
);
const source = fc.constantFrom({}, {}, { case: "edge" }, { input: "other.json" });
const anyAction = fc.oneof(
  { weight: 5, arbitrary: action("edit", { edit }) },
  action("chmod", { mode: fc.constantFrom(0o644, 0o755) }),
  action("git", { command: fc.constantFrom("stash", "pop", "commit", "checkout") }),
  action("git", { command: fc.constantFrom("stash", "checkout") }),
  action("buildByHand"),
  { weight: 3, arbitrary: action("run", { to: maybe(step), from: maybe(step), source }) },
  {
    weight: 2,
    arbitrary: action("check", { to: maybe(step), only: maybe(fc.constant("default")) }),
  },
  { weight: 2, arbitrary: action("finish", { step, verify: fc.boolean() }) },
);

/** Refusals, as of a resume without an earlier run, are part of the game. */
async function attempt(call) {
  try {
    return await call;
  } catch (error) {
    assert.ok(error.hint || /^git /.test(error.message), error);
    return undefined;
  }
}

const ACTIONS = {
  edit: (project, { edit }) => project.write(...edit),
  chmod: (project, { mode }) => fs.chmodSync(project.path("test.sh"), mode),
  buildByHand: (project) => project.write("dist/app", "good, from another tree"),
  git: (project, { command }) =>
    attempt(project.git(
      ...{
        stash: ["stash", "push", "--", ...CODE],
        pop: ["checkout", "stash", "--", ...CODE],
        commit: ["commit", "-m", "work", "--", ...CODE],
        checkout: ["checkout", "HEAD~", "--", ...CODE],
      }[command],
    )),
  run: (project, { to, from, source }) => attempt(project.pipeline("run", { to, from, ...source })),
  check: (project, { to, only }) => project.pipeline("check", { to, case: only }),
};

/** On a copy, so that looking changes neither the cache nor `dist/`. */
async function passesAfresh(project, step) {
  const copy = new PipelineProject();
  const filter = (path) => !/[\\/](?:\.git|local)$/.test(path);
  fs.cpSync(project.root, copy.root, { recursive: true, filter });
  fs.chmodSync(copy.path("test.sh"), fs.statSync(project.path("test.sh")).mode);
  return (await copy.pipeline("check", { to: step, noCache: true })).failed === 0;
}

shellTest("an item is archived as proven only if `check --no-cache` passes its steps", async () => {
  const seen = { proven: 0, refused: 0 };
  const finish = async (project, { step, verify }) => {
    const { id } = await project.apply("add", { title: "Work", priority: "high", check: step });
    const isArchived = !!await attempt(project.apply("archive", { id, verify }));
    seen[isArchived ? "proven" : "refused"]++;
    if (isArchived) assert.ok(await passesAfresh(project, step), `${step} fails`);
  };
  const histories = fc.array(anyAction, { minLength: 14, maxLength: 14 });
  await fc.assert(
    fc.asyncProperty(histories, async (actions) => {
      const project = new PipelineProject(STEPS, { ...FILES, app: "bad" });
      fs.chmodSync(project.path("test.sh"), 0o755);
      await project.commit();
      await project.pipeline("run");
      project.write("app", "good");
      await project.commit();
      for (const { kind, ...input } of actions) {
        await (ACTIONS[kind] ?? finish)(project, input);
        if (kind !== "run" && kind !== "check") continue;
        for (const step of ["tests", "score", "accept"]) await finish(project, { step });
      }
    }),
    { seed: SEED, numRuns: HISTORIES, endOnFailure: true },
  );
  assert.ok(seen.proven >= HISTORIES && seen.refused >= HISTORIES, JSON.stringify(seen));
});
