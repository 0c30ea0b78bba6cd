/**
 * Compiles the executables, and writes a release's files: an archive for each system, their
 * checksums and the install scripts.
 *
 *     deno run -A scripts/build/binaries.ts FOLDER [--target NAME]… [--releases URL]
 */
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { sha256 } from "../../src/host/mod.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { bundle, REPOSITORY } from "./bundle.ts";
import { NOTICES, writeNotices } from "./notices.ts";
import { buildWeb } from "./web.ts";

/** Deno's name for each system, by the name that its archive has. */
export const TARGETS: Record<string, string> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "macos-x64": "x86_64-apple-darwin",
  "macos-arm64": "aarch64-apple-darwin",
  "windows-x64": "x86_64-pc-windows-msvc",
};

interface ReleaseOptions {
  targets?: readonly string[];
  /** The repository's releases page, from which the install scripts download. */
  releases?: string;
}

export async function buildBinaries(
  folder: string,
  { targets = Object.keys(TARGETS), releases }: ReleaseOptions = {},
): Promise<void> {
  const unknown = targets.find((name) => !Object.hasOwn(TARGETS, name));
  if (unknown) {
    throw new Error(`Unknown target ${unknown}: take ${Object.keys(TARGETS).join(", ")}`);
  }
  using scratch = scratchFolder();
  const cwd = scratch.path;
  const dist = join(cwd, "dist");
  const entry = await bundle(dist);
  await buildWeb(dist);
  await writeNotices(cwd);
  await Deno.copyFile(join(REPOSITORY, "LICENSE"), join(cwd, "LICENSE"));
  await Deno.mkdir(folder, { recursive: true });

  let sums = "";
  for (const name of targets) {
    const program = name.startsWith("windows") ? "stepwell.exe" : "stepwell";
    // Without --no-config, every npm package of the lock file would be embedded too.
    const flags = ["-A", "--no-config", "--no-check", "--target", TARGETS[name]!];
    // The bundle loads its chunks by computed names, which the compiler cannot follow.
    const files = ["--include", dist, "--output", program, entry];
    await run([Deno.execPath(), "compile", ...flags, ...files], { cwd });
    const archive = `stepwell-${name}.tar.gz`;
    await run(["tar", "-czf", archive, program, "LICENSE", NOTICES], { cwd });
    await Deno.copyFile(join(cwd, archive), join(folder, archive));
    sums += `${await sha256(await Deno.readFile(join(cwd, archive)))}  ${archive}\n`;
  }
  await Deno.writeTextFile(join(folder, "SHA256SUMS"), sums);
  for (const name of ["install.sh", "install.ps1"]) {
    const script = await Deno.readTextFile(join(REPOSITORY, name));
    await Deno.writeTextFile(
      join(folder, name),
      script.replace("@RELEASES@", (mark) => releases ?? mark),
    );
  }
}

if (import.meta.main) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { target: { type: "string", multiple: true }, releases: { type: "string" } },
  });
  if (positionals.length !== 1) throw new Error("Usage: scripts/build/binaries.ts FOLDER");
  const folder = resolve(positionals[0]!);
  await buildBinaries(folder, { targets: values.target, releases: values.releases });
  print(Deno.readTextFileSync(join(folder, "SHA256SUMS")).trim());
}
