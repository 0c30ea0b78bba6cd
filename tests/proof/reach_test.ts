import assert from "node:assert/strict";
import { parseMakefile } from "../../src/pipeline/reach/makefile.ts";
import { reach } from "../../src/pipeline/reach/reach.ts";

const scripts = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

/** The last program that the command starts, as `folder: program args`. */
function lastCall(command, files = {}) {
  const packages = () => ["p/a", "p/b"];
  const { calls } = reach(command, ".", { read: (path) => files[path], packages });
  const { folder, program, args } = calls.at(-1);
  return `${folder}: ${[program, ...args].join(" ")}`;
}

Deno.test("reach sees through wrappers, and no further", () => {
  for (
    const [command, expected] of [
      ["CI=1 npx -y jest@29 'a b' >log 2>&1 # done", ".: jest a b"],
      ["uv run --with pytest --python 3.12 python3 -m pytest -q", ".: pytest -q"],
      ["coverage run --source app -m pytest", ".: pytest"],
      ["c8 --reporter text mocha", ".: mocha"],
      ["pnpm exec vitest run", ".: vitest run"],
      ["yarn jest", ".: jest"],
      ["node --no-warnings node_modules/jest/bin/jest.js", ".: jest"],
      ["cd a && (cd b; ls) && bash -ec 'go test'", "a: go test"],
      ["uv pip install pytest", ".: pip install pytest"],
      ["timeout 60 docker run app pytest", ".: docker run app pytest"],
    ]
  ) assert.equal(lastCall(command), expected, command);
});

Deno.test("reach follows scripts, tasks, workspaces, shell scripts and Makefiles", () => {
  const files = {
    "package.json": scripts({ test: "run-s test:*", "test:unit": "ava", loop: "npm run loop" }),
    "deno.json": '{"tasks": {"all": {"dependencies": ["one"]}, "one": "deno test"}}',
    "p/a/package.json": scripts({ test: "jest" }, { name: "a" }),
    "p/b/package.json": scripts({ test: "mocha", posttest: "./after.sh" }),
    "p/b/after.sh": "set -e\ntap \\\n  x.js",
    Makefile: "include more.mk\nall: unit\nunit:\n\t@$(RUN) -q\nother:\n\tfalse\n",
    "more.mk": "RUN ?= pytest",
  };
  for (
    const [command, expected] of [
      ["cd src && npm t", ".: ava"],
      ["npm run loop", ".: npm run loop"],
      ["deno task all", ".: deno test"],
      ["npm test -w a -- --ci", "p/a: jest --ci"],
      ["yarn workspace a test", "p/a: jest"],
      ["pnpm -C p/a test", "p/a: jest"],
      ["pnpm -r test", "p/b: tap x.js"],
      ["turbo run test", "p/b: tap x.js"],
      ["make -j 4", ".: pytest -q"],
    ]
  ) assert.equal(lastCall(command, files), expected, command);
});

Deno.test("parseMakefile keeps every character", () => {
  const text = "A = 1 \\\r\n 2\r\n\r\ndefine B\nx: y\nendef\nt: ; a\n\n# why\n\tb\nifdef C\nendif";
  assert.equal(parseMakefile(text).map((statement) => statement.text).join(""), text);
});
