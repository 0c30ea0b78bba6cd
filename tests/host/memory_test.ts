import assert from "node:assert/strict";
import { jsonPieces } from "../../src/host/memory.ts";

Deno.test("JSON in pieces reads back as it was, wherever a long text is cut", () => {
  for (const lead of ["", "x", '"']) {
    const text = lead + '🟠\\\n"'.repeat(3) + "🟠".repeat(70_000);
    const value = { short: "a", gone: undefined, files: [{ text }, { text: `${text}!` }], n: null };
    const pieces = [...jsonPieces(value)];
    assert.ok(pieces.every((piece) => piece.length < 40_000 && piece.isWellFormed()));
    assert.deepEqual(JSON.parse(pieces.join("")), JSON.parse(JSON.stringify(value)));
  }
});
