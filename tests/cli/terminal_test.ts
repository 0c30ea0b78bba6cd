import assert from "node:assert/strict";
import { createStyle, firstLines, Terminal } from "../../src/cli/terminal.ts";

const plain = (columns = Infinity) => createStyle(false, () => columns);

Deno.test("table: aligns wide characters, and drops empty columns", () => {
  const rows = [["日本語", "", "1", "a"], ["🔴 x", "", "22", ""]];
  assert.equal(plain().table(rows, { alignRight: [2] }), "日本語   1  a\n🔴 x    22");
});

Deno.test("table: cuts one column to the terminal's width, and keeps its colours whole", () => {
  const rows = (paint) => [["H1", paint("A title that is much too long for this"), "x"]];
  assert.equal(plain(26).table(rows(String), { shrink: 1 }), "H1  A title that is mu…  x");
  const style = createStyle(true, () => 26);
  assert.equal(
    style.table(rows(style.bold), { shrink: 1 }),
    `H1  ${style.bold("A title that is mu…")}  x`,
  );
});

Deno.test("bar: is empty only before the first step, and full only after the last", () => {
  const filled = ([done, total]) => plain().bar(done, total).split("█").length - 1;
  assert.deepEqual([[0, 0], [0, 99], [1, 99], [98, 99], [99, 99]].map(filled), [0, 0, 1, 19, 20]);
});

Deno.test("fit: pads or cuts to the width, counting wide characters twice", () => {
  const fitted = ["ab", "日本語の題", "abcdefg"].map((text) => plain().fit(text, 6));
  assert.deepEqual(fitted, ["ab    ", "日本… ", "abcde…"]);
});

Deno.test("firstLines: a view that is too high says how much is out of sight", () => {
  assert.equal(firstLines("a\nb\nc", 3), "a\nb\nc");
  assert.equal(firstLines("a\nb\nc\nd\ne", 3), "a\nb\n… 3 more lines");
});

Deno.test("print: a closed terminal is no error, but a file that cannot be written is", () => {
  const write = () => {
    throw new Error("EIO");
  };
  const print = (isTerminal) => new Terminal({ write, isTerminal: () => isTerminal }).print("x");
  assert.doesNotThrow(() => print(true));
  assert.throws(() => print(false), /EIO/);
});
