import assert from "node:assert/strict";
import * as fc from "fast-check";
import { evaluate } from "../../src/pipeline/values/expression.ts";
import { compileQuery } from "../../src/pipeline/values/query.ts";
import { PipelineProject, refusal, shellTest } from "./project.ts";

const ITEMS = [
  { id: 1, lang: "en", score: 0.9, tags: ["a", "b"], by: { name: "x/y (z" } },
  { id: 2, lang: "de", score: 0.2, tags: [], by: { name: "Plain" } },
  { id: 3, lang: "en", score: null, tags: ["b"] },
  { id: 4, score: 0.5 },
];

async function ask(query: string | object, data: unknown = { items: ITEMS }) {
  const text = typeof query === "string" ? query : JSON.stringify(query);
  return JSON.parse(JSON.stringify(await evaluate(compileQuery(text), data) ?? null));
}

for (
  const [clauses, expected] of [
    ["where: {lang: en}", [1, 3]],
    ["where: {lang: {eq: de}}", [2]],
    ["where: {lang: {ne: en}}", [2, 4]],
    ["where: {score: null}", [3]],
    ["where: {score: {gt: 0.2, le: 0.5}}", [4]],
    ["where: [{score: {ge: 0.2}}, {score: {lt: 0.5}}]", [2]],
    ["where: {id: {in: [2, 4, 9]}}", [2, 4]],
    ["where: {tags: {contains: b}}", [1, 3]],
    ["where: {by.name: {contains: lai}}", [2]],
    [String.raw`where: {by.name: {matches: '^x/y \([(z]{1}$'}}`, [1]],
    ["where: {by.name: {matches: '(?i)^plain'}}", [2]],
    ["where: {by: {exists: false}}", [3, 4]],
    ["where: {'tags[0]': b}", [3]],
    ["where: {any: [{id: 1}, {all: [{lang: de}, {not: {id: 1}}]}]}", [1, 2]],
    ["where: {id: 9}, sort: id, limit: 1", []],
    ["sort: -score", [1, 4, 2, 3]],
    ["sort: [lang, {id: desc}], limit: 3", [2, 3, 1]],
    ["limit: 1", [1]],
    ["limit: 0", []],
  ] as const
) {
  Deno.test(`a query with ${clauses}`, async () => {
    assert.deepEqual(await ask(`{from: items, ${clauses}, select: id}`), expected);
    assert.deepEqual(await ask(`{${clauses}, select: id}`, ITEMS), expected);
    assert.equal(await ask(`{from: items, ${clauses}, count: true}`), expected.length);
  });
}

Deno.test("a query selects, groups and follows a bare path", async () => {
  assert.deepEqual(await ask("{from: items, limit: 1, select: [id, by.name, tags]}"), [
    { "id": 1, "by.name": "x/y (z", "tags": ["a", "b"] },
  ]);
  assert.deepEqual(await ask("{from: items, where: {id: 3}, select: {t: tags}}"), [{ t: ["b"] }]);
  assert.deepEqual(await ask("{from: items, group: lang, count: true, sort: [-count, lang]}"), [
    { lang: "en", count: 2 },
    { lang: "de", count: 1 },
    { count: 1 },
  ]);
  assert.deepEqual(await ask("{from: items, where: {id: 2}, group: lang}"), [
    { lang: "de", count: 1, rows: [ITEMS[1]] },
  ]);
  assert.deepEqual(await ask("{from: items, where: {id: 9}, group: lang}"), []);
  assert.equal(await ask("items[1].by.name"), "Plain");
  assert.deepEqual(await ask("$[1].id", ITEMS), 2);
  assert.deepEqual(await ask("{where: {$: {gt: 1}}}", [1, 2]), [2]);
  assert.deepEqual(await ask("{where: {id: 4}}", [ITEMS[3]]), [ITEMS[3]]);
});

Deno.test("values and names stay what they are, whatever characters they hold", async () => {
  const piece = fc.constantFrom(..."a `'\"\\/$(){}[].*\n😀", "/*", '" or true or "', "${1}");
  const text = fc.string({ unit: piece, minLength: 1 }).filter((value) => value !== "*");
  await fc.assert(
    fc.asyncProperty(text, text, async (key, value) => {
      const rows = [{ [key]: value }, { [key]: "other" }];
      const path = `[${JSON.stringify(key)}]`;
      const pattern = `^${value.replace(/[\\^$.*(){}[\]]/g, "\\$&")}$`;
      for (
        const test of [{ eq: value }, { in: [value] }, { contains: value }, { matches: pattern }]
      ) {
        assert.deepEqual(await ask({ where: { [path]: test }, select: [path] }, rows), [rows[0]]);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("a wrong query is a usage error that names the cause", async () => {
  for (
    const [query, message] of [
      ["{form: items}", /unknown clause "form"/],
      ["{where: {a: {like: b}}}", /unknown test "like"/],
      ["{where: {a: {matches: '('}}}", /regular expression/],
      ["{limit: '1 or true'}", /whole number/],
      ["{where: [", /invalid query/],
      ["$count(items)", /neither a path/],
    ] as const
  ) {
    const error = await refusal(() => compileQuery(query));
    assert.match(error.message, message);
    assert.equal(error.exitCode, 2);
  }
});

for (
  const [what, expression] of [
    ["an endless loop", "($f := function($n) { $f($n + 1) }; $f(0))"],
    ["an endless recursion", "($f := function($n) { 1 + $f($n) }; $f(0))"],
    ["a regular expression that backtracks", `$contains("${"a".repeat(60)}!", /^(a+)+$/)`],
  ]
) {
  Deno.test(`${what} is stopped`, async () => {
    await assert.rejects(evaluate(expression!, {}), /it was stopped/);
  });
}

Deno.test("$distinct keeps JSONata's meaning, on long lists too", async () => {
  assert.equal(await evaluate("$count($distinct([1..300000]))", {}), 300_000);
  const data = { a: [{ x: 1, y: 2 }, { y: 2, x: 1 }] };
  assert.deepEqual(await evaluate("$distinct(a)", data), [{ x: 1, y: 2 }]);
  assert.equal(await evaluate("$distinct(a.x)", data), 1);
});

shellTest("q explains, takes JSONata, and cuts a large result for a client", async () => {
  const items = Array.from({ length: 5000 }, (_, id) => ({ id, text: "x".repeat(50) }));
  const project = new PipelineProject([{ name: "a", run: "cat in" }], {
    in: JSON.stringify({ items }),
  });
  assert.match((await project.pipeline("run")).hint, /pipeline q/);
  const query = { from: "items", where: { id: { lt: 2 } }, select: "id" };
  const { jsonata } = await project.pipeline("q", { unit: "a", query, explain: true });
  assert.deepEqual(
    (await project.pipeline("q", { unit: "a", query: jsonata, jsonata: true })).result,
    [
      0,
      1,
    ],
  );
  const large = await project.pipeline("q", { unit: "a" }, { replyLimit: 25_000 });
  assert.ok(large.cut && JSON.stringify(large).length < 20_000);
  assert.deepEqual((await project.pipeline("q", { unit: "a" })).result, { items });
});
