/**
 * Lays out the JSR package in a new folder, from which `deno publish` is then run.
 *
 *     deno run -A scripts/build/jsr.ts FOLDER
 */
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "pathe";
import { parseSync } from "rolldown/utils";
import manifest from "../../deno.json" with { type: "json" };
import { buildWeb } from "./web.ts";
import { REPOSITORY } from "./bundle.ts";
import { writeNotices } from "./notices.ts";

/** A package from the registry cannot build its page, so it holds the page instead of these. */
const PAGE_SOURCES = ["src/web/client", "src/web/.cache", "src/web/generated"];

export async function buildJsr(folder: string): Promise<void> {
  mkdirSync(folder);
  for (const path of manifest.publish.include) {
    const source = join(REPOSITORY, path);
    if (existsSync(source)) cpSync(source, join(folder, path), { recursive: true });
  }
  for (const path of PAGE_SOURCES) rmSync(join(folder, path), { recursive: true, force: true });
  await buildWeb(join(folder, "src/web"));
  await writeNotices(join(folder, "src/web/generated"));
  for (const name of readdirSync(join(folder, "src"), { recursive: true, encoding: "utf8" })) {
    if (name.endsWith(".ts")) textImportsToJson(join(folder, "src", name));
  }
}

/** The registry refuses text imports, although a dry run accepts them. */
function textImportsToJson(module: string): void {
  let code = Deno.readTextFileSync(module);
  for (const statement of parseSync(module, code).program.body.toReversed()) {
    if (statement.type !== "ImportDeclaration") continue;
    const { source, attributes, end } = statement;
    if (attributes[0]?.value.value !== "text") continue;
    const file = join(dirname(module), source.value);
    Deno.writeTextFileSync(`${file}.json`, JSON.stringify(Deno.readTextFileSync(file)));
    const asJson = `"${source.value}.json" with { type: "json" };`;
    code = code.slice(0, source.start) + asJson + code.slice(end);
  }
  if (/with:? \{\s*type: "(?:text|bytes)"/.test(code)) {
    throw new Error(`${module} has an import that JSR refuses; make it a static text import`);
  }
  Deno.writeTextFileSync(module, code);
}

if (import.meta.main) {
  if (Deno.args.length !== 1) throw new Error("Usage: scripts/build/jsr.ts FOLDER");
  await buildJsr(resolve(Deno.args[0]!));
}
