/**
 * Builds `dist/`, the npm package's code. npm runs this as `prepare`, which fetches Deno through
 * `npx`, so that an install from a git URL needs only Node, git and `tar`. As a dev dependency, Deno
 * would download itself before its first run from a checkout. The flags after `npx` cancel those
 * that it would inherit from `npm install --global` or `npm pack --dry-run`.
 */
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "pathe";
import { ORIGIN_FILE, pinnedAddress } from "../../src/host/origin.ts";
import { run, scratchFolder } from "../support/programs.ts";
import { bundleForNode, REPOSITORY } from "./bundle.ts";
import { writeNotices } from "./notices.ts";
import { buildWeb } from "./web.ts";

const DIST = join(REPOSITORY, "dist");

/** `deno pack` declares only what the public API reaches, so the types need no other package. */
async function writeTypes(folder: string): Promise<void> {
  using scratch = scratchFolder();
  const tarball = join(scratch.path, "types.tgz");
  await run([Deno.execPath(), "pack", "--allow-dirty", "--no-source-maps", "--output", tarball]);
  await run(["tar", "-xzf", "types.tgz"], { cwd: scratch.path });
  const source = join(scratch.path, "package/src");
  for (const name of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".d.ts")) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    copyFileSync(join(source, name), join(folder, name));
  }
}

/** A build outside a clone, or in one without a remote, has no origin. */
async function writeOrigin(): Promise<void> {
  const git = (...args: string[]) =>
    run(["git", "--git-dir", join(REPOSITORY, ".git"), ...args]).then(
      ({ stdout }) => stdout.trim(),
      () => "",
    );
  const url = (await git("remote", "get-url", "origin")).replace(
    /^([\w.-]+@[\w.-]+):/,
    "ssh://$1/",
  );
  const origin = pinnedAddress(`git+${url}#${await git("rev-parse", "HEAD")}`);
  if (origin) writeFileSync(join(DIST, ORIGIN_FILE), `${origin}\n`);
}

rmSync(DIST, { recursive: true, force: true });
await bundleForNode(DIST);
await buildWeb(DIST);
await Promise.all([writeNotices(DIST), writeOrigin(), writeTypes(join(DIST, "types"))]);
