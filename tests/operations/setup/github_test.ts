import assert from "node:assert/strict";
import { parse } from "yaml";
import { VERSION } from "../../../src/base/version.ts";
import { refusal } from "../../pipeline/project.ts";
import { Project } from "../../support/project.ts";

const WORKFLOW = ".github/workflows/stepwell.yml";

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
    `npx -y stepwell@${VERSION} verify --since "$BASE"`,
  ]);
  await project.apply("setup github", { remove: true });
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("it renews only the version, and leaves another's workflow alone", async () => {
  const own = (version) => `# Mine\r\nrun: npx stepwell@${version} verify --allow-unverified\r\n`;
  const project = Project.fresh({ [WORKFLOW]: own("0.1.0") });
  await project.apply("setup github");
  assert.equal(project.read(WORKFLOW), own(VERSION));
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
