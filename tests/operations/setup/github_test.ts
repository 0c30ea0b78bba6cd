import assert from "node:assert/strict";
import { parse } from "yaml";
import { workflowChanges } from "../../../src/project/github_workflows.ts";
import { refusal } from "../../pipeline/project.ts";
import { Project } from "../../support/project.ts";

const WORKFLOW = ".github/workflows/stepwell.yml";
const GIVEN = `"\${{ vars.STEPWELL_PACKAGE || './set-the-variable-STEPWELL_PACKAGE' }}"`;

Deno.test("setup github previews and writes a workflow that may only read", async () => {
  const project = Project.fresh({ "package.json": "{}", "package-lock.json": "{}" });
  const before = project.snapshot();
  const { planId } = await project.call("setup github");
  assert.deepEqual(project.snapshot(), before);
  await project.apply("setup github", { planId });
  const { permissions, jobs: { verify: { steps } } } = parse(project.read(WORKFLOW));
  assert.deepEqual(permissions, { contents: "read" });
  assert.deepEqual(steps[0].with, { "fetch-depth": 0, "persist-credentials": false });
  assert.deepEqual(steps.flatMap(({ run }) => run ?? []), [
    "npm ci",
    `npx -y --package ${GIVEN} stepwell verify --since "$BASE"`,
  ]);
  await project.apply("setup github", { remove: true });
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("it renews only the address, and leaves another's workflow alone", async () => {
  const own = (words) => `# Mine\r\nrun: npx ${words} verify --allow-unverified\r\n`;
  const project = Project.fresh({ [WORKFLOW]: own("stepwell@0.1.0") });
  await project.apply("setup github");
  assert.equal(project.read(WORKFLOW), own(`-y --package ${GIVEN} stepwell`));
  const origin = `git+https://example.org/stepwell.git#${"a".repeat(40)}`;
  const [{ after }] = workflowChanges({ codeRoot: project.root, store: {} }, { origin });
  assert.equal(after, own(`-y --package ${origin} stepwell`));
  const installing = (address) =>
    `npm install --global --install-links ${address} a # stepwell comes first\nstepwell verify`;
  project.write(WORKFLOW, installing(GIVEN));
  const [renewed] = workflowChanges({ codeRoot: project.root, store: {} }, { origin });
  assert.equal(renewed.after, installing(origin));
  project.write(WORKFLOW, after);
  await project.apply("setup github");
  assert.equal(project.read(WORKFLOW), after);
  project.write(WORKFLOW, "name: other\n");
  for (const remove of [false, true]) {
    assert.equal((await refusal(project.apply("setup github", { remove }))).code, "FILE_EXISTS");
  }
});

Deno.test("a project in a subfolder gets its workflow at the repository's top", async () => {
  const project = await new Project().commit();
  const context = { givenRoot: project.path("apps/a #1") };
  await project.call("init", {}, context);
  await project.apply("setup github", {}, context);
  const { jobs } = parse(project.read(".github/workflows/stepwell-apps-a-1.yml"));
  assert.equal(jobs.verify.defaults.run["working-directory"], "apps/a #1");
});
