import assert from "node:assert/strict";
import fs from "node:fs";
import { replaceFile } from "../../src/host/replace_file.ts";
import { Project } from "../support/project.ts";

Deno.test("replaceFile replaces a file, and leaves no draft even when it fails", () => {
  const project = new Project();
  project.write("here/file", "old");
  project.write("here/folder/file", "kept");
  replaceFile(project.path("here/file"), "new", { flush: true });
  assert.throws(() => replaceFile(project.path("here/folder"), "new"));
  assert.equal(project.read("here/file"), "new");
  assert.deepEqual(fs.readdirSync(project.path("here")).sort(), ["file", "folder"]);
});
