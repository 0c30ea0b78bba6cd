import assert from "node:assert/strict";
import { PipelineProject, refusal, shellTest } from "./project.ts";

const [ID, NEXT] = ["12345678901234567891", "12345678901234567892"];
const rows = (id) =>
  `{"rows": [{"id": ${id}, "n": 1, "text": "\\" ${ID}"}, {"id": -${ID}, "n": 2}]}`;
const LOAD = { name: "load", run: "cat rows.json" };

shellTest(
  "a number too large for a double stays exact through `each`, cases and diffs",
  async () => {
    const project = new PipelineProject([
      LOAD,
      { name: "field", run: "cat", each: "rows", output: "text" },
      { name: "found", run: "cat", each: "rows[n = 2].id", needs: ["load"], output: "text" },
      { name: "given", run: "cat", needs: [], output: "text" },
    ], { "rows.json": rows(ID), ".stepwell/cases/default.json": `{"input": ${ID}}` });
    await project.pipeline("run");
    const printed = async (unit) => (await project.output(unit)).stdout.trim();
    assert.equal(await printed("field[0]"), `{"id":${ID},"n":1,"text":"\\" ${ID}"}`);
    assert.deepEqual([await printed("found[0]"), await printed("given")], [`-${ID}`, ID]);

    await project.pipeline("save-case", { name: "default", steps: ["load"] });
    assert.match(
      project.read(".stepwell/cases/default.json"),
      RegExp(`"input": ${ID},[^]*"id": ${ID},`),
    );
    assert.equal((await project.pipeline("check")).failure, undefined);
    project.write("rows.json", rows(NEXT));
    assert.match((await project.pipeline("check")).failure.message, /snapshot at rows\[0\]\.id/);
    const { changes } = await project.pipeline("snapshot-diff", { unit: "load" });
    assert.deepEqual(changes.map(({ before, after }) => [before, after]), [[ID, NEXT]]);
  },
);

shellTest("an expression hands such a number on, but does not compute with it", async () => {
  const exprs = ["$exists(rows[0].id) and $count(rows.id) = 2", `rows[0].id = ${NEXT}`];
  const project = new PipelineProject([{ ...LOAD, assert: exprs }], { "rows.json": rows(ID) });
  await project.pipeline("run");
  const [first, second] = (await project.pipeline("show", { unit: "load" })).unit.assertions.slice(
    -2,
  );
  assert.deepEqual([first.passed, second.passed], [true, false]);
  assert.match(second.message, RegExp(`^${ID} is too large`));

  const ask = (query, jsonata) => project.pipeline("q", { unit: "load", query, jsonata });
  assert.deepEqual((await ask("{from: rows, where: {n: 1}, select: id}")).result, [ID]);
  for (const query of [`{from: rows, where: {id: ${NEXT}}}`, "{from: rows, sort: id}"]) {
    assert.match((await refusal(ask(query))).message, /too large/);
  }
  for (const query of ["rows^(id)", "$sum(rows.id)", "-rows[0].id", "rows[0].id ~> $string"]) {
    assert.match((await refusal(ask(query, true))).message, /too large/, query);
  }
});
