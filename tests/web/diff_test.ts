import assert from "node:assert/strict";
import * as fc from "fast-check";
import { paint } from "../../src/web/client/work/paint.ts";
import { readPatch } from "../../src/web/client/work/patches.ts";

const PATCH = String.raw`diff --git "a/caf\303\251 x.js" "b/caf\303\251 x.js"
--- "a/caf\303\251 x.js"
+++ "b/caf\303\251 x.js"
@@ -7,2 +7,2 @@ function
 diff --git a/no b/no
--- old
+++ new
diff --git a/a b/c b/d e
similarity index 100%
rename from a b/c
rename to d e
diff --git a/x y b/x y
deleted file mode 100644
Binary files a/x y and /dev/null differ
diff --git a/cut b/cut
new file mode 100644
--- /dev/null
+++ b/cut
@@ -0,0 +1,900 @@
+the start`;

Deno.test("readPatch gets names, renames and line numbers right, also in a patch that was cut", () => {
  const files = readPatch(PATCH);
  assert.deepEqual(
    files.map((
      { path, formerPath, facts, added, removed },
    ) => [path, formerPath, facts, added, removed]),
    [
      ["café x.js", undefined, [], 1, 1],
      ["d e", "a b/c", ["renamed"], 0, 0],
      ["x y", undefined, ["deleted", "binary"], 0, 0],
      ["cut", undefined, ["new"], 1, 0],
    ],
  );
  assert.deepEqual(files[0].rows.slice(1).map(({ before, after }) => [before, after]), [
    [7, 7],
    [8, undefined],
    [undefined, 8],
  ]);
});

Deno.test("paint changes no line's text", () => {
  const word = fc.constantFrom("/*", "*/", "`", '"', " ", "\r", "let", "é😀", "<b>", "1", "\t");
  const line = fc.tuple(fc.constantFrom("+", "-", " "), fc.array(word));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const hunk = lines.map(([sign, words]) => `${sign}${words.join("")}\n`).join("");
      const [file] = readPatch(`diff --git a/a.js b/a.js\n@@ -1 +1 @@\n${hunk}`);
      assert.deepEqual(
        paint(file).map((spans) => spans.map(({ text }) => text).join("")),
        file.rows.map(({ text }) => text),
      );
    }),
    { seed: 1 },
  );
});
