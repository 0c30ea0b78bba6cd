/** The invariants of docs/architecture.md that a look at the source can hold. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CATALOG } from "../src/catalog/mod.ts";
import { parseArguments, splitCommand } from "../src/cli/arguments.ts";
import { parseInput } from "../src/operations/operation.ts";
import { REPOSITORY } from "./support/project.ts";

const LAYERS = [
  "base",
  "markdown",
  "plan",
  "host",
  "process",
  "git",
  "reconcile",
  "store",
  "workspace",
  "flow pipeline importers",
  "proof",
  "project",
  "landing",
  "agents",
  "team",
  "runner",
  "operations",
  "cli mcp web",
  "catalog",
  "library",
].map((layer) => layer.split(" "));
const ENTRY_POINTS = ["flow.ts", "main.ts", "mod.ts", "serve.ts"];
const SOURCE = path.join(REPOSITORY, "src");

const files = fs.readdirSync(SOURCE, { recursive: true })
  .map((name) => name.replaceAll("\\", "/"))
  .filter((name) => /\/.*\.tsx?$/.test(name) && !name.includes("node_modules"))
  .map((name) => {
    const text = fs.readFileSync(path.join(SOURCE, name), "utf8");
    const code = text.replace(/\/\*[^]*?\*\/|(?<![:"'`])\/\/.*/g, "");
    const imports = [...code.matchAll(/(?:from |import\(?\s*)"([^"]+)"/g)].map(([, specifier]) =>
      specifier
    );
    const targets = imports.filter((specifier) => specifier.startsWith("."))
      .map((specifier) => path.posix.join(path.posix.dirname(name), specifier))
      .filter((target) => !target.startsWith("../"));
    return { name, folder: name.split("/")[0], code, imports, targets };
  });
const offenders = (test) => files.filter(test).map(({ name }) => name);
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));
const IMPORTS = files.flatMap(({ name, targets }) => targets.map((target) => [name, target]));

/** One circle for each edge that closes one, in a graph given as pairs of names. */
function circlesIn(edges) {
  const outgoing = Map.groupBy(edges, ([from]) => from);
  const circles = new Set();
  const finished = new Set();
  const visit = (node, trail) => {
    if (trail.includes(node)) circles.add([...trail.slice(trail.indexOf(node)), node].join(" → "));
    else if (!finished.has(node)) {
      for (const [, next] of outgoing.get(node) ?? []) visit(next, [...trail, node]);
      finished.add(node);
    }
  };
  for (const node of outgoing.keys()) visit(node, []);
  return [...circles];
}

Deno.test("a folder imports only from itself and from earlier layers", () => {
  assert.deepEqual(offenders(({ folder }) => layerOf(folder) < 0), []);
  const upward = files.flatMap(({ name, folder, targets }) =>
    targets
      .filter((target) =>
        target.split("/")[0] !== folder && layerOf(target.split("/")[0]) >= layerOf(folder)
      )
      .map((target) => `${name} → ${target}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("no files import each other in a circle", () => {
  assert.deepEqual(circlesIn(IMPORTS), []);
});

Deno.test("at every level, the sub-folders and the loose files beside them form no circle", () => {
  const betweenParts = IMPORTS.flatMap((ends) => {
    const [from, to] = ends.map((name) => [...name.split("/").slice(0, -1), "*"]);
    const depth = from.findIndex((part, index) => part !== to[index]);
    return depth < 0 ? [] : [[from, to].map((parts) => parts.slice(0, depth + 1).join("/"))];
  });
  assert.deepEqual(circlesIn(betweenParts), []);
});

Deno.test("only entry points lie at the top", () => {
  const loose = fs.readdirSync(SOURCE, { withFileTypes: true }).filter((entry) => entry.isFile());
  assert.deepEqual(loose.map(({ name }) => name).sort(), ENTRY_POINTS);
});

Deno.test("only git/ runs git", () => {
  const runsGit = /\(\s*\[?"git",|(?<!\.)\b(?:git|gitAnswer|gitLines|gitOutput)\(/;
  assert.deepEqual(offenders(({ folder, code }) => folder !== "git" && runsGit.test(code)), []);
});

Deno.test("git/ knows nothing of plans", () => {
  const planWords = /Formerly|Früher|BACKLOG|PROGRESS|ARCHIVE|\bplan(?![a-z])|Plan(?![a-z])/;
  const knowsPlans = ({ code, targets }) =>
    planWords.test(code) || targets.some((target) => /^(?:plan|markdown)\//.test(target));
  assert.deepEqual(offenders((file) => file.folder === "git" && knowsPlans(file)), []);
});

Deno.test("outside the store, only team/ opens a shared plan as such", () => {
  const opensIt = ({ code, targets }) =>
    /\b(?:SharedPlan|sharedPlanOf|likelySharedPlan)\b/.test(code) ||
    targets.some((target) => /^store\/(?:shared\/|open\/\w+_store)/.test(target));
  const mayOpenIt = ({ folder }) => folder === "store" || folder === "team";
  assert.deepEqual(offenders((file) => !mayOpenIt(file) && opensIt(file)), []);
});

Deno.test("the everyday commands start without the code of a shared plan", () => {
  const operations = /^operations\/\w+\/(?:status|backlog|show|search|add|update|start|note)\.ts$/;
  const isEveryday = ({ name }) => operations.test(name) && !/\/(?:team|work)\//.test(name);
  const loaded = new Set(["cli/run.ts", ...offenders(isEveryday)]);
  for (const name of loaded) {
    const code = files.find((file) => file.name === name)?.code ?? "";
    for (const [, specifier] of code.matchAll(/^import (?!type )[^;]*?"(\.[^"]+)"/gm)) {
      loaded.add(path.posix.join(path.posix.dirname(name), specifier));
    }
  }
  assert.ok(loaded.has("store/open/local_store.ts") && loaded.has("project/write.ts"));
  assert.deepEqual([...loaded].filter((name) => /^(?:store\/shared|team)\//.test(name)), []);
});

Deno.test("only the host names Deno", () => {
  assert.deepEqual(offenders(({ folder, code }) => folder !== "host" && /\bDeno\./.test(code)), []);
});

Deno.test("outside the page, nothing is used that Node 20 lacks", () => {
  const tooNew =
    /\b(?:(?:Map|Object)\.groupBy|Promise\.(?:withResolvers|try)|Array\.fromAsync|RegExp\.escape|Iterator\.from)\b|(?<!\bz)\.(?:union|intersection|difference|isSubsetOf|isSupersetOf|isDisjointFrom)\(|\.(?:keys|values|entries)\(\)\s*\.(?!next)\w+\(/;
  assert.deepEqual(
    offenders(({ name, code }) => !name.startsWith("web/client/") && tooNew.test(code)),
    [],
  );
});

Deno.test("markdown and plan touch no file, process or clock", () => {
  const isImpure = ({ code, imports }) =>
    /Date\.now\(|new Date\(\)|Math\.random/.test(code) ||
    imports.some((name) => name.startsWith("node:"));
  assert.deepEqual(offenders((file) => layerOf(file.folder) <= 2 && isImpure(file)), []);
});

Deno.test("commands and tools have one definition each", () => {
  for (
    const names of [
      CATALOG.map(({ command }) => command),
      CATALOG.map(({ tool }) => tool?.name),
    ]
  ) {
    const given = names.filter(Boolean);
    assert.deepEqual(given, [...new Set(given)]);
  }
});

Deno.test("every command has an example, and every example parses", async () => {
  for (const { command, load } of CATALOG.filter(({ command, hidden }) => command && !hidden)) {
    const { examples } = (await load()).operation;
    assert.ok(examples.length > 0, command);
    for (const example of examples) {
      const line = /stepwell (.*?)(?: [|<>] |\)"?$|$)/.exec(example)[1];
      const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g).map((word) =>
        word.replace(/^(["'])(.*)\1$/, "$2")
      );
      const { entry, rest } = splitCommand(words, CATALOG);
      assert.ok(entry, example);
      const { operation } = await entry.load();
      parseInput(operation.params, parseArguments(rest, { operation, command: entry.command }));
    }
  }
});
