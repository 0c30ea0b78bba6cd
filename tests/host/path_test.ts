import assert from "node:assert/strict";
import { absolutePath, tidyPath } from "../../src/host/mod.ts";

Deno.test("a tidy path keeps its drive, share or root, and loses any other last slash", () => {
  const tidied = {
    "c:\\a\\..\\": "C:/",
    "\\\\host\\share\\a\\": "//host/share/a",
    "/": "/",
    "/a/b/../": "/a",
    "./a/": "a",
    "./": ".",
    "": ".",
  };
  for (const [path, expected] of Object.entries(tidied)) assert.equal(tidyPath(path), expected);
});

Deno.test("only a relative path is resolved against the base", () => {
  assert.equal(absolutePath("a/", "/base"), "/base/a");
  assert.equal(absolutePath("..", "//host/share/a"), "//host/share");
  assert.equal(absolutePath("D:\\b", "C:/a"), "D:/b");
  assert.equal(absolutePath("..", "C:/a"), "C:/");
});
