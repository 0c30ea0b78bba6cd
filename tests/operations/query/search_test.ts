import assert from "node:assert/strict";
import * as fc from "fast-check";
import { cut } from "../../../src/base/words.ts";
import { candidateFinder, fitOf, plainWord } from "../../../src/plan/query/search_terms.ts";
import { idsOf, planWith, times } from "../../support/linked_plans.ts";
import { Project } from "../../support/project.ts";

const found = async (project, query) => (await project.call("search", { query })).results;

Deno.test("search forgives case, accents, typos and missing spaces", async () => {
  const project = await planWith([
    { title: "Übersetzung der Straße" },
    { title: "Cafe\u0301 menu" },
    { title: "検索結果のページングを修正する" },
    { title: "修复API登录超时问题" },
    { title: "Retry failed webhooks" },
    { title: "Werkzeugverleih" },
    { title: "데이터베이스를 백업" },
    { title: "Ошибка входа" },
    { title: "Cache tokens" },
  ]);
  for (
    const [id, ...queries] of [
      ["H1", "ubersetzung", "UEBERSETZUNG", "strasse"],
      ["H2", "café", "cafe"],
      ["H3", "検索", "ページング", "ﾍﾟｰｼﾞﾝｸﾞ", "修正"],
      ["H4", "登录超时", "api", "登"],
      ["H5", "webhok", "wehbooks", "retyr", "webh", "h5"],
      ["H6", "verleih"],
      ["H7", "데이터베이스"],
      ["H8", "ошибка"],
      ["H9", "cahce", "tokens?!"],
    ]
  ) for (const query of queries) assert.deepEqual(idsOf(await found(project, query)), [id], query);
  assert.deepEqual(await found(project, "zebra"), []);
  await assert.rejects(found(project, " ?! "), /nothing to search for/);
});

Deno.test("search looks in the values of fields, and not in their labels", async () => {
  const project = await planWith([{ title: "Pay", due: "2031-05-01" }, { title: "Rent is due" }]);
  assert.deepEqual(idsOf(await found(project, "due")), ["H2"]);
  assert.deepEqual(idsOf(await found(project, "2031")), ["H1"]);
});

Deno.test("search ranks by words matched, title, and exactness", async () => {
  const project = await planWith([
    { title: "Other", text: "The mail queue stalls." },
    { title: "Mail queue" },
    { title: "Mail templates" },
    { title: "Main page" },
    { title: "Invoices" },
    { title: "Invoice", text: "See H1, H1 and H1." },
    ...times(5),
  ]);
  assert.deepEqual(idsOf(await found(project, "mail queue")), ["H2", "H1", "H3"]);
  assert.deepEqual(idsOf(await found(project, "invoice")), ["H6", "H5"]);
  assert.deepEqual(idsOf(await found(project, "H1")), ["H1", "H6"]);
});

Deno.test("search covers open, archived and indexed items and phases, with their state", async () => {
  const project = Project.copy();
  project.replace("BACKLOG.md", "- M2 — ", "- M9 — Barcode scanner — done (abc1234)\n- M2 — ");
  for (
    const [query, expected] of [
      ["exclusion", "K2 doing"],
      ["did we decide on passwords", "K1 done"],
      ["native app", "L1 removed"],
      ["barcode", "M9 done"],
      ["clash", "Phase 2 active"],
      ["shelves", "Phase 1 done"],
    ]
  ) {
    const [{ id, state }] = await found(project, query);
    assert.equal(`${id} ${state}`, expected);
  }
});

Deno.test("a snippet is the passage that matches, and results are paged", async () => {
  const filler = "Nothing to see here. ".repeat(50);
  const project = await planWith(
    times(12, () => ({ text: `${filler}We chose Zürich. ${filler}` })),
  );
  const { results, count, nextOffset } = await project.json("search", "chose", "zurich");
  assert.deepEqual([results.length, count, nextOffset], [10, 12, 10]);
  assert.match(results[0].snippet, /^….{10,50}We chose Zürich.{50,130}…$/);
});

Deno.test("candidateFinder passes over no word that fits", async () => {
  const word = (...letters) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 10 });
  let fitting = 0;
  await fc.assert(
    fc.property(
      word("a", "b", "c"),
      fc.array(word("a", "B", "c", "b", "á"), { size: "medium" }),
      (term, words) => {
        const text = words.join(" ");
        const visited = [];
        candidateFinder([term])(
          text,
          (word, index) => visited.push(text.substr(index, word.length)),
        );
        const fits = (word) => fitOf(term, plainWord(word)) > 0;
        assert.deepEqual(visited.filter(fits), words.filter(fits));
        fitting += words.filter(fits).length;
      },
    ),
    { seed: 4, numRuns: 500 },
  );
  assert.ok(fitting > 500, `only ${fitting} words fitted`);
});

Deno.test("a text is never cut within a character", () => {
  assert.deepEqual([3, 4, 5].map((length) => cut("a🌱bc", length)), ["a…", "a🌱…", "a🌱bc"]);
});
