/**
 * Builds each kind of package, installs it outside the checkout, and tries it. It publishes
 * nothing. It needs git and npm, and macOS or Linux with bubblewrap.
 *
 *     deno run -A scripts/build/check_packages.ts [tarball] [git] [jsr] [binary]
 */
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { join, relative } from "pathe";
import { VERSION } from "../../src/base/version.ts";
import { sha256 } from "../../src/host/mod.ts";
import { Checks } from "../ci/checks.ts";
import { run, scratchFolder } from "../support/programs.ts";
import { buildBinaries, TARGETS } from "./binaries.ts";
import { REPOSITORY } from "./bundle.ts";
import { buildJsr } from "./jsr.ts";
import { NOTICES } from "./notices.ts";
import { smoke, tryMcp } from "./smoke.ts";

/** All that the PATH has while an npm package is installed and run. git needs the last three. */
const TOOLS = [
  ...Deno.build.os === "linux" ? ["bwrap"] : [],
  ..."node npm npx git sh tar gzip ps basename sed uname".split(" "),
];
const LIBRARY_USER = `import * as stepwell from "stepwell";
const error: stepwell.StepwellError = new stepwell.StepwellError("CODE", "why", { hint: "next" });
// @ts-expect-error: a code is text, unless the types have decayed to any
export const code: number = error.code;
export const fields: Partial<stepwell.ItemView> = { assignee: "Ada", tags: ["seeds"], status: "todo" };
`;

const checks = new Checks();
using scratch = scratchFolder();
const checkout = join(scratch.path, "checkout");
const nodeOnly = { PATH: join(scratch.path, "tools") };

const CHANNELS: Record<string, () => Promise<void>> = {
  async tarball() {
    const tarball = join(scratch.path, `stepwell-${VERSION}.tgz`);
    const isPacked = await checks.run(
      "tarball: npm pack",
      () => run(["npm", "pack", "--pack-destination", scratch.path], { cwd: checkout }),
    );
    if (isPacked) await tryNpm("tarball", tarball);
  },

  git: () => tryNpm("git URL", `git+file://${checkout}`),

  async jsr() {
    const listed = join(scratch.path, "listed");
    const isListed = await checks.run(
      "JSR: deno publish --dry-run in the checkout",
      () => copyPublished(checkout, listed),
    );
    const deno = [Deno.execPath(), "run", "-A", "--quiet", "--no-lock"];
    if (isListed) {
      await smoke(checks, {
        label: "JSR, listed files",
        command: [...deno, join(listed, "src/main.ts")],
      });
    }

    const [staged, served] = [join(scratch.path, "staged"), join(scratch.path, "served")];
    const isStaged = await checks.run("JSR: deno publish --dry-run in the package", async () => {
      await buildJsr(staged);
      await copyPublished(staged, served);
    });
    if (!isStaged) return;
    // From a registry, modules have addresses and no files lie beside them.
    await using registry = serveFolder(served);
    const entry = `http://127.0.0.1:${registry.addr.port}/${crypto.randomUUID()}/src/main.ts`;
    const command = [...deno, "--config", join(served, "deno.json"), entry];
    await smoke(checks, { label: "JSR, over HTTP", command });
  },

  async binary() {
    await checks.run("binary: deno compile, archive and checksum (not started)", async () => {
      // This spares the download of Deno's runtime, at the price of a binary that does not start.
      Deno.env.set("DENORT_BIN", Deno.execPath());
      const cwd = join(scratch.path, "release");
      const target = Object.keys(TARGETS).find((name) => TARGETS[name] === Deno.build.target)!;
      await buildBinaries(cwd, { targets: [target] });
      const archive = `stepwell-${target}.tar.gz`;
      const sum = await sha256(Deno.readFileSync(join(cwd, archive)));
      assert.equal(Deno.readTextFileSync(join(cwd, "SHA256SUMS")), `${sum}  ${archive}\n`);
      await run(["tar", "-xzf", archive, "stepwell", "LICENSE", NOTICES], { cwd });
      for (const embedded of ["/assets/main.js", "name: stepwell-pipeline"]) {
        await run(["grep", "-qF", embedded, "stepwell"], { cwd });
      }
    });
  },
};

async function tryNpm(label: string, specifier: string): Promise<void> {
  const cwd = Deno.makeTempDirSync({ dir: scratch.path });
  const place = { cwd, env: nodeOnly };
  const installed = join(cwd, "node_modules/stepwell");
  const bin = (name: string) => join(cwd, "node_modules/.bin", name);
  const check = (name: string, action: () => unknown) => checks.run(`${label}: ${name}`, action);

  const isInstalled = await check("npm install, with no Deno on the PATH", async () => {
    Deno.writeTextFileSync(join(cwd, "package.json"), '{"type": "module"}');
    await run([join(nodeOnly.PATH, "npm"), "install", "--no-audit", "--no-fund", specifier], place);
    const packages = [...Deno.readDirSync(join(cwd, "node_modules"))].map(({ name }) => name);
    assert.deepEqual(packages.filter((name) => !name.startsWith(".")), ["stepwell"]);
    await run([bin("stepwell"), "init"], place);
  });
  if (!isInstalled) return;
  await smoke(checks, { label, command: [bin("stepwell")], env: nodeOnly });
  await check("the code cache is made, and a command does without it", async () => {
    const cache = join(installed, "dist/everyday/.cache");
    const status = async () => (await run([bin("stepwell"), "status"], place)).stdout;
    const expected = await status();
    const cached = [...Deno.readDirSync(cache)].filter(({ name }) => name.includes(".cjs"));
    assert.ok(cached.length > 0);
    for (const { name } of cached) Deno.truncateSync(join(cache, name), 100);
    assert.equal(await status(), expected);
    Deno.removeSync(cache, { recursive: true });
    Deno.writeTextFileSync(cache, "A file is in the way.");
    assert.equal(await status(), expected);
  });
  await check(
    "dist/serve.js",
    () => tryMcp([join(nodeOnly.PATH, "node"), join(installed, "dist/serve.js")], place),
  );
  await check("the entry that setup writes starts, as doctor finds", async () => {
    await run([bin("stepwell"), "setup", "claude", "--apply"], place);
    assert.match(
      (await run([bin("stepwell"), "doctor"], place)).stdout,
      /claude +the server starts/,
    );
  });
  await check("stepwell-flow", async () => {
    await run([bin("stepwell-flow"), "init"], place);
    assert.match((await run([bin("stepwell-flow"), "status"], place)).stdout, /PLANNING/);
  });
  await check("the library and its types", async () => {
    const code = 'import { StepwellError } from "stepwell"; console.log(typeof StepwellError)';
    const node = [join(nodeOnly.PATH, "node"), "--input-type=module", "--eval", code];
    assert.equal((await run(node, place)).stdout, "function\n");
    Deno.writeTextFileSync(join(cwd, "user.ts"), LIBRARY_USER);
    await run([Deno.execPath(), "check", "--all", "user.ts"], { cwd });
  });
  await check("skills and notices", () => {
    assert.ok(existsSync(join(installed, "skills/stepwell-pipeline/SKILL.md")));
    const notices = Deno.readTextFileSync(join(installed, "dist", NOTICES));
    for (const name of ["yaml", "@dagrejs/dagre"]) {
      assert.match(notices, new RegExp(`^${name} \\d`, "m"));
    }
  });
}

/** Copies only the files that `deno publish` would upload. */
async function copyPublished(from: string, to: string): Promise<void> {
  const { stderr } = await run([Deno.execPath(), "publish", "--dry-run", "--allow-dirty"], {
    cwd: from,
  });
  for (const [url] of stderr.matchAll(/(?<=^ +)file:\S+(?= \()/gm)) {
    cpSync(fileURLToPath(url), join(to, relative(from, fileURLToPath(url))));
  }
}

/** Serves the folder below any first path segment, so that Deno's cache never has an old copy. */
function serveFolder(folder: string): Deno.HttpServer<Deno.NetAddr> {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
    const path = join(folder, ...new URL(url).pathname.split("/").slice(2));
    if (!existsSync(path)) return new Response(null, { status: 404 });
    return new Response(Deno.readFileSync(path));
  });
}

/** A repository of the working files, so that what is not yet committed is checked too. */
async function copyCheckout(): Promise<void> {
  const { stdout } = await run([
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  for (
    const name of stdout.split("\0").filter((name) => name && existsSync(join(REPOSITORY, name)))
  ) {
    cpSync(join(REPOSITORY, name), join(checkout, name));
  }
  const git = ["git", "-c", "user.name=check", "-c", "user.email=check@example.invalid"];
  for (const args of ["init", "add --all", "commit --no-gpg-sign --no-verify --message=check"]) {
    await run([...git, ...args.split(" ")], { cwd: checkout });
  }
}

async function linkTools(): Promise<void> {
  Deno.mkdirSync(nodeOnly.PATH);
  for (const tool of TOOLS) {
    const { stdout } = await run(["sh", "-c", `command -v ${tool}`]);
    Deno.symlinkSync(stdout.trim(), join(nodeOnly.PATH, tool));
  }
}

const names = Deno.args.length > 0 ? Deno.args : Object.keys(CHANNELS);
if (!names.every((name) => Object.hasOwn(CHANNELS, name))) {
  throw new Error(`Usage: scripts/build/check_packages.ts [${Object.keys(CHANNELS).join("] [")}]`);
}
await copyCheckout();
await linkTools();
for (const name of names) await CHANNELS[name]!();
checks.finish();
