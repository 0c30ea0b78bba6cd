/** The npm package's command, as it is built. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { bundleForNode } from "../../scripts/build/bundle.ts";
import { hasNode } from "../host/on_node.ts";
import { Project, REPOSITORY, run } from "../support/project.ts";

const DAMAGES = {
  "a block of zeros": (bytes) => bytes.fill(0, bytes.length >> 2, bytes.length >> 1),
  "one flipped bit": (bytes) => bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1),
  "a lost end": (bytes) => bytes.subarray(0, -9),
  "a longer end": (bytes) => new Uint8Array([...bytes, 0]),
  "nothing left": () => "",
};

Deno.test("the launcher", { ignore: !hasNode }, async (t) => {
  const disk = Project.of({
    "package.json": '{"type": "module"}',
    "older_node.cjs": "delete process.getBuiltinModule; delete require('node:zlib').crc32;",
  });
  const launcher = await bundleForNode(disk.path("dist"));
  const status = async (...flags) => {
    const args = [...flags, launcher, "status", "--root", `${REPOSITORY}/fixtures/demo`];
    const { code, stdout, stderr } = await run("node", args);
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const expected = await status();
  assert.match(expected, /\d+ open/);
  const cache = disk.path("dist/everyday/.cache");
  const files = fs.readdirSync(cache).filter((name) => name.includes(".cjs"))
    .map((name) => `${cache}/${name}`);
  assert.ok(files.length > 0);

  for (const [name, damage] of Object.entries(DAMAGES)) {
    await t.step(`replaces a code cache with ${name}`, async () => {
      for (const file of files) fs.writeFileSync(file, damage(fs.readFileSync(file)));
      const damaged = files.map((file) => fs.readFileSync(file));
      assert.equal(await status(), expected);
      files.forEach((file, index) => assert.ok(!fs.readFileSync(file).equals(damaged[index])));
    });
  }

  await t.step("replaces a folder in the place of a cache file", async () => {
    fs.rmSync(files[0]);
    fs.mkdirSync(files[0]);
    assert.equal(await status(), expected);
    assert.ok(fs.statSync(files[0]).isFile());
  });

  await t.step("keeps a sound cache", async () => {
    for (const file of files) fs.utimesSync(file, 0, 0);
    assert.equal(await status(), expected);
    for (const file of files) assert.equal(fs.statSync(file).mtimeMs, 0);
  });

  await t.step("starts on a Node 20 that lacks the newer calls", async () => {
    assert.equal(await status("--require", disk.path("older_node.cjs")), expected);
  });

  await t.step("runs a patched script, though its length is the same", async () => {
    for (const name of fs.readdirSync(disk.path("dist/everyday"))) {
      const path = `dist/everyday/${name}`;
      if (name.endsWith(".cjs")) disk.write(path, disk.read(path).replaceAll("} open", "} OPEN"));
    }
    assert.match(await status(), /\d+ OPEN/);
  });
});
