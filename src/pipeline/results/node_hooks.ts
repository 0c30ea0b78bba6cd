/**
 * Two small programs that `NODE_OPTIONS` brings into the user's test runner, through any script or
 * workspace. Each run of a runner writes a file of its own a folder up: `.json` in jest's form, or
 * `.jsonl` with one `TestResult` on each line.
 */

/** Holds what was added to `NODE_OPTIONS`, so that it can be taken out before the tests start. */
export const ADDED_OPTIONS = "STEPWELL_NODE_OPTIONS";
/** Set if the command names a reporter for `node --test`, which then does the printing. */
export const HAS_REPORTER = "STEPWELL_HAS_REPORTER";

export const PRELOAD = String.raw`
const fs = require("node:fs");
const path = require("node:path");
const { argv, env } = process;
const fresh = () => path.join(__dirname, "..", require("node:crypto").randomUUID());
const write = (file, result) => fs.appendFileSync(file + ".jsonl", result ? JSON.stringify(result) + "\n" : "");

// A runner that the tests start must not report as well.
function leave() {
  const rest = (env.NODE_OPTIONS ?? "").replace(env.${ADDED_OPTIONS}, "").trim();
  if (rest) env.NODE_OPTIONS = rest;
  else delete env.NODE_OPTIONS;
  delete env.STEPWELL_RESULTS;
}

function addFlags(...flags) {
  leave();
  if (argv.some((arg) => /^(--json|--output-?file|--reporter=json|bench$|list$)/i.test(arg))) return;
  argv.splice(argv.includes("--") ? argv.indexOf("--") : argv.length, 0, ...flags);
}

function listenToMocha(main, file) {
  const { prototype } = require("node:module").createRequire(main)("mocha").Runner;
  const { emit } = prototype;
  const statuses = { pass: "passed", fail: "failed", pending: "skipped" };
  prototype.emit = function (event, test, error) {
    if (event === "start") leave(), write(file);
    const status = statuses[event];
    if (status) write(file, { file: test.file, name: test.titlePath().join(" > "), status, message: error?.message });
    return emit.apply(this, arguments);
  };
}

function hook() {
  if (env.NODE_TEST_CONTEXT) return leave();
  const main = fs.realpathSync(argv[1]).replaceAll("\\", "/");
  const runner = /\/(jest|vitest|mocha)(?:-cli)?\/(?:bin\/|lib\/cli\/cli|vitest\.mjs)/.exec(main)?.[1];
  if (!runner || !require("node:worker_threads").isMainThread) return;
  // mocha starts itself again to give options to Node.
  const file = env.STEPWELL_RESULTS ??= fresh();
  if (runner === "mocha") listenToMocha(main, file);
  if (runner === "jest") addFlags("--json", "--outputFile=" + file + ".json");
  if (runner === "vitest") {
    const shown = argv.some((arg) => arg.startsWith("--reporter")) ? [] : ["--reporter=default"];
    addFlags(...shown, "--reporter=json", "--outputFile.json=" + file + ".json");
  }
  process.on("exit", (code) => {
    const hasReported = [".json", ".jsonl"].some((end) => fs.existsSync(file + end));
    if (code && !hasReported) write(file, { name: runner, status: "failed" });
  });
}

try {
  if (!globalThis.Deno) hook();
} catch {
  // The tests run all the same, uncounted.
}
module.exports = { fresh, leave, write };
`;

export const REPORTER = String.raw`
import { resolve } from "node:path";
import { compose } from "node:stream";
import { spec, tap } from "node:test/reporters";
import hooks from "./preload.cjs";

hooks.leave();

async function* record(events) {
  const report = hooks.fresh();
  const names = [];
  const printed = {};
  hooks.write(report);
  for await (const event of events) {
    yield event;
    const { file, name, nesting, skip, todo, details, message } = event.data ?? {};
    if (event.type === "test:stderr") printed[file] = ((printed[file] ?? "") + message).slice(-9999);
    if (event.type === "test:start") names[nesting] = name;
    if (event.type !== "test:pass" && event.type !== "test:fail") continue;
    const error = details?.error;
    const isSkipped = [skip, todo].some((mark) => mark !== undefined && mark !== false);
    const status = isSkipped ? "skipped" : error ? "failed" : "passed";
    if (details?.type === "suite" && (!error || error.failureType === "subtestsFailed")) continue;
    const isFile = resolve(name) === file;
    hooks.write(report, {
      file,
      name: isFile ? file : [...names.slice(0, nesting), name].join(" > "),
      status,
      message: (isFile && (printed[file] ?? printed[name])) || error?.cause?.message || error?.message,
    });
  }
}

export default async function* (events) {
  if (process.env.${HAS_REPORTER}) {
    for await (const _ of record(events));
    return;
  }
  const usesTap = parseInt(process.versions.node) < 23 && !process.stdout.isTTY;
  yield* usesTap ? tap(record(events)) : compose(record(events), new spec());
}
`;
