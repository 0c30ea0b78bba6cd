import assert from "node:assert/strict";
import * as fc from "fast-check";
import { micromark } from "micromark";
import stringWidth from "string-width";
import { applyPatch } from "diff";
import { singleHunk, unifiedHunks } from "../../src/markdown/diff.ts";
import { Draft } from "../../src/markdown/draft.ts";
import { applyEdits, editsGive, invertEdits } from "../../src/markdown/edit.ts";
import { scanLines } from "../../src/markdown/lines.ts";
import { Source } from "../../src/markdown/source.ts";
import { displayWidth } from "../../src/markdown/width.ts";

const kinds = (...lines) => scanLines(lines.join("\n")).map(({ kind }) => kind).join(" ");

Deno.test("scanLines: fences, comments and front matter hide structure", () => {
  assert.equal(
    kinds("```md", "## a", "", "---", "```", "## b"),
    "hidden hidden hidden hidden hidden h2",
  );
  assert.equal(kinds("````", "```", "## a", "````"), "hidden hidden hidden hidden");
  assert.equal(kinds("- ```sh", "  ls", "  ```", "## a"), "hidden hidden hidden h2");
  assert.equal(kinds("<!--", "### a", "--> x", "### b"), "hidden hidden hidden h3");
  assert.equal(kinds("\uFEFF---", "title: x", "---", "# a"), "hidden hidden hidden h1");
  assert.equal(kinds("---", "", "# a", "---"), "rule blank h1 rule");
  assert.equal(kinds("```a``` b", "## a", "#### b", "#c"), "text h2 text text");
});

Deno.test("scanLines: what is never closed hides nothing", () => {
  assert.equal(kinds("~~~", "## a", "<!--", "---"), "unclosed h2 unclosed rule");
});

Deno.test("scanLines: only real line ends end a line", () => {
  assert.equal(kinds("a\u2028## b", "c\r## d\r", "## e"), "text text h2 h2");
});

Deno.test("scanLines: sees the headings that a CommonMark parser sees", async () => {
  const fenced = fc.tuple(
    fc.constantFrom("```", "~~~", "````"),
    fc.array(fc.constantFrom("## in", "", "``", "<!--", "-->", "```js", "---"), { maxLength: 4 }),
  ).map(([fence, inside]) => [fence, ...inside, fence].join("\n"));
  const part = fc.oneof(fenced, fc.constantFrom("## out", "text", "", "<!--\n## in\n\n```\n-->"));
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 8 }), (parts) => {
      const text = parts.join("\n");
      const ours = scanLines(text).filter(({ kind }) => kind === "h2").length;
      assert.equal(ours, micromark(text).split("<h2>").length - 1);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("Draft: its edits, their inverse and their hunks all agree", async () => {
  const line = fc.constantFrom("a", "b", "c", "", "## d", "long ".repeat(30));
  const step = fc.tuple(fc.nat(12), fc.nat(2), fc.array(line, { maxLength: 3 }));
  const shape = fc.tuple(fc.constantFrom("", "\uFEFF"), fc.constantFrom("\n", "\r\n"));
  await fc.assert(
    fc.property(
      fc.array(line, { minLength: 1 }),
      shape,
      fc.array(step),
      (lines, [bom, end], steps) => {
        const before = bom + lines.map((text) => text + end).join("");
        const draft = new Draft(new Source(before));
        const model = [...lines];
        for (const [position, count, added] of steps) {
          const at = Math.min(position, model.length);
          draft.remove(at, Math.min(count, model.length - at));
          draft.insert(at, added);
          model.splice(at, count, ...added);
        }
        const edits = draft.edits();
        const after = applyEdits(before, edits);
        assert.equal(after, bom + model.map((text) => text + end).join(""));
        assert.equal(applyEdits(after, invertEdits(before, edits)), before);
        if (bom || end !== "\n" || edits.length === 0) return;
        assert.equal(applyPatch(before, `${unifiedHunks({ before, after, edits })}\n`), after);
      },
    ),
    { seed: 2, numRuns: 500 },
  );
});

Deno.test("singleHunk: two lines of context around all that differs", () => {
  const hunk = singleHunk({
    before: "1\n2\n3\n4\n5\n6\n7\n8\n",
    after: "1\n2\n3\nx\n5\n6\n7\n8\n",
  });
  assert.equal(hunk, " 2\n 3\n-4\n+x\n 5\n 6");
  assert.equal(singleHunk({ before: "a", after: "a" }), "");
});

Deno.test("displayWidth: agrees with string-width", () => {
  const texts = [
    "plain",
    "日本語のタイトル",
    "Säge",
    "Sa\u0308ge",
    "🔴 ⬜ ✅ ⛔ 🔄",
    "⚠️ x",
    "한글",
    "ｆｕｌｌ",
  ];
  for (const text of [...texts, "👩‍👩‍👧 👍🏽", "🇩🇪", "a — b … █░ →", "1️⃣", "🚀⌚𠀀ｱ、"]) {
    assert.equal(displayWidth(text), stringWidth(text), text);
  }
});

Deno.test("editsGive agrees with applyEdits", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 4 });
  fc.assert(
    fc.property(text, text, text, text, text, (head, old, tail, added, other) => {
      const edits = [{ start: head.length, end: head.length + old.length, text: added }];
      const [before, after] = [head + old + tail, head + added + tail];
      assert.ok(editsGive(before, edits, after));
      for (const result of [other, after + other]) {
        assert.equal(editsGive(before, edits, result), result === after);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
