import assert from "node:assert/strict";
import { parse } from "yaml";
import npm from "../../package.json" with { type: "json" };
import { TARGETS } from "../../scripts/build/binaries.ts";
import { listings } from "../../scripts/build/listings.ts";
import { VERSION } from "../../src/base/version.ts";
import { REPOSITORY } from "../support/project.ts";

const workflow = parse(Deno.readTextFileSync(`${REPOSITORY}/.github/workflows/release.yml`));

Deno.test("package.json repeats the version of deno.json", () => {
  assert.equal(npm.version, VERSION);
});

// Deno would download even a dev dependency before its first run from a checkout.
Deno.test("package.json has no dependency of any kind", () => {
  assert.deepEqual(Object.keys(npm).filter((key) => /dependencies/i.test(key)), []);
});

Deno.test("the release is built with the Deno that package.json pins", () => {
  assert.equal(workflow.env.DENO_VERSION, /deno@(\S+)/.exec(npm.scripts.prepare)[1]);
});

Deno.test("the release starts every binary that it builds", () => {
  const started = workflow.jobs.start.strategy.matrix.include.map(({ target }) => target);
  assert.deepEqual(started, Object.keys(TARGETS));
});

Deno.test("the listings are what `deno task listings` writes", () => {
  for (const [path, content] of Object.entries(listings())) {
    assert.deepEqual(JSON.parse(Deno.readTextFileSync(`${REPOSITORY}/${path}`)), content, path);
  }
  const { name, repository } = listings("someone/fork")["server.json"];
  assert.deepEqual([name, repository.url], [
    "io.github.someone/stepwell",
    "https://github.com/someone/fork",
  ]);
});
