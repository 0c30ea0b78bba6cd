import assert from "node:assert/strict";
import fs from "node:fs";
import { launcherOf } from "../../src/agents/setup/launcher.ts";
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
  assert.equal(words(dependency, "app/node_modules/.bin", "shims"), "npx -y stepwell");
  assert.equal(words(["npx", "--yes", "stepwell@1.0.0"], "bin"), "npx -y stepwell");
  const fromJsr = ["/x/deno", "run", "-A", "jsr:@stepwell/cli@1.0.0"];
  assert.equal(words(fromJsr), "deno run -A jsr:@stepwell/cli");
});
