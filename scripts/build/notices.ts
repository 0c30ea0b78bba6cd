/** The licences of the libraries whose code a build holds. */
import { join, resolve } from "pathe";
import { ENTRIES } from "../../src/web/server/assets.ts";
import { run, scratchFolder } from "../support/programs.ts";
import { REPOSITORY } from "./bundle.ts";

export const NOTICES = "THIRD_PARTY_NOTICES.txt";

const BUILDS = [
  ["src/main.ts", "src/mod.ts"],
  ["--platform=browser", ...ENTRIES.map((name) => `src/web/client/${name}`)],
];
/** Deno keeps a package in npm/HOST/NAME/VERSION. */
const PACKAGE = /(?<=^\/\/ ).*\/npm\/.*?\/\d+\.\d+\.\d+[^/\n]*(?=\/)/gm;
const RULE = "-".repeat(80);

export async function writeNotices(folder: string): Promise<void> {
  const packages = new Set((await Promise.all(BUILDS.map(bundledPackages))).flat());
  const notices = [...packages].map(noticeOf).sort();
  const text = ["stepwell holds code from these libraries.", ...notices].join(`\n\n${RULE}\n`);
  await Deno.writeTextFile(join(folder, NOTICES), `${text}\n`);
}

/**
 * What is really bundled, which is far less than the lock file lists. `deno bundle` notes each
 * module's path above its code; its source maps leave some modules out.
 */
async function bundledPackages(args: string[]): Promise<string[]> {
  using output = scratchFolder();
  await run([Deno.execPath(), "bundle", "--outdir", output.path, ...args]);
  return [...Deno.readDirSync(output.path)]
    .flatMap(({ name }) => Deno.readTextFileSync(join(output.path, name)).match(PACKAGE) ?? [])
    .map((folder) => resolve(REPOSITORY, folder));
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(
    Deno.readTextFileSync(join(folder, "package.json")),
  );
  const texts = [...Deno.readDirSync(folder)]
    .filter((entry) => entry.isFile && /^(?:licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => Deno.readTextFileSync(join(folder, entry.name)).trim())
    .sort();
  if (texts.length === 0) throw new Error(`${name} ${version} has no licence file in ${folder}`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
