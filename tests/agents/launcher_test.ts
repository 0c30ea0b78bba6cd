import assert from "node:assert/strict";
import fs from "node:fs";
import { launcherOf } from "../../src/agents/setup/launcher.ts";
import { lastingCommand } from "../../src/host/self.ts";
import { isWindows, Project } from "../support/project.ts";

Deno.test("launcherOf() avoids a path wherever it can", { ignore: isWindows }, () => {
  const script = "node_modules/stepwell/dist/main.js";
  const names = [
    "bin/stepwell",
    "download/stepwell",
    "shims/stepwell",
    `lib/${script}`,
    `app/${script}`,
  ];
  const disk = Project.of(Object.fromEntries(names.map((name) => [name, ""])));
  const link = (folder, target) => {
    fs.mkdirSync(disk.path(folder));
    fs.symlinkSync(disk.path(target), disk.path(`${folder}/stepwell`));
  };
  link("global", `lib/${script}`);
  link("app/node_modules/.bin", `app/${script}`);
  const words = (command, ...folders) =>
    launcherOf({ command, folders: folders.map((f) => disk.path(f)), root: disk.path("app") })
      .words.join(" ");

  assert.equal(words([disk.path("bin/stepwell")], "bin"), "stepwell");
  assert.equal(words([disk.path("download/stepwell")], "bin"), disk.path("download/stepwell"));
  assert.equal(words(["node", disk.path(`lib/${script}`)], "global"), "stepwell");
  assert.equal(words(["node", disk.path(`lib/${script}`)], "shims"), "stepwell");
  const dependency = ["node", disk.path(`app/${script}`)];
  assert.equal(words(dependency, "app/node_modules/.bin", "shims"), `node ${script}`);
  const unlisted = ["node", disk.path(`lib/${script}`)];
  assert.equal(words(unlisted), unlisted.join(" "));
  const fetched = "npx -y --package https://example.org/stepwell-1.0.0.tgz stepwell";
  assert.equal(words(fetched.split(" "), "bin"), fetched);
  const fromJsr = ["/x/deno", "run", "-A", "jsr:@stepwell/cli@1.0.0"];
  assert.equal(words(fromJsr), "deno run -A jsr:@stepwell/cli@1.0.0");
});

const lasting = (entry) => lastingCommand({ runtime: "node", execPath: "node", entry }).join(" ");

Deno.test("a copy in npx's cache is fetched again only from where it came", () => {
  const disk = new Project();
  const entry = disk.path("_npx/1/node_modules/stepwell/dist/main.cjs");
  const from = (resolved) => {
    const packages = { "node_modules/stepwell": { resolved } };
    disk.write("_npx/1/node_modules/.package-lock.json", JSON.stringify({ packages }));
    return lasting(entry);
  };
  const address = `example.org/stepwell.git#${"a".repeat(40)}`;
  const fetched = `npx -y --package git+https://${address} stepwell`;
  assert.equal(from(`git+https://ada:secret@${address}`), fetched);
  for (const loose of ["file:../a.tgz", "git+https://example.org/a.git#main", undefined]) {
    assert.equal(from(loose), `node ${entry}`);
  }
  disk.write("_npx/1/node_modules/stepwell/dist/origin.txt", `git+https://${address}\n`);
  assert.equal(from("file:../a.tgz"), fetched);
});

Deno.test("under pnpm, the command names no version", { ignore: isWindows }, () => {
  const folder = "node_modules/.pnpm/stepwell@1.1.0/node_modules/stepwell";
  const disk = Project.of({ [`${folder}/main.cjs`]: "" });
  fs.symlinkSync(disk.path(folder), disk.path("node_modules/stepwell"));
  assert.equal(
    lasting(disk.path(`${folder}/main.cjs`)),
    `node ${disk.path("node_modules/stepwell/main.cjs")}`,
  );
});
