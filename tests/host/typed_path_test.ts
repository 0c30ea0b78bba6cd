import assert from "node:assert/strict";
import { pathOfUri, typedPath } from "../../src/host/typed_path.ts";

Deno.test("a file URI is read as each system spells it", () => {
  for (
    const [uri, isWindows, path] of [
      ["file:///home/seed%20shed", false, "/home/seed shed"],
      ["FILE://localhost/home/ä b", false, "/home/ä b"],
      ["file:/home/C#/100%", false, "/home/C#/100%"],
      ["file:///c%3A/Users/app", true, "c:/Users/app"],
      ["file://server/share/app", true, "//server/share/app"],
    ]
  ) assert.equal(pathOfUri(uri, isWindows), path);
  assert.throws(() => pathOfUri("file://server/share", false), { code: "USAGE" });
  for (const path of ["file:notes", "C://app", "./a", "~a"]) assert.equal(typedPath(path), path);
});
