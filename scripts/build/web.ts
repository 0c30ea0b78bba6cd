/**
 * Writes the web workspace's files as one module, for a packaged build:
 * `deno run -A scripts/build/web.ts [FOLDER]`. For a bundle, FOLDER is the one with its chunks.
 */
import { join, resolve } from "pathe";
import { buildAssets, ignoredFolder } from "../../src/web/server/assets.ts";

const WEB = join(import.meta.dirname!, "../../src/web");

/** Gives the path of the module, which is `generated/assets.js` in `folder`. */
export async function buildWeb(folder: string = WEB): Promise<string> {
  const assets = await buildAssets(WEB);
  const generated = resolve(folder, "generated");
  // Elsewhere a .gitignore would keep the module out of an npm package.
  if (generated === resolve(WEB, "generated")) ignoredFolder(generated);
  else await Deno.mkdir(generated, { recursive: true });
  const path = join(generated, "assets.js");
  await Deno.writeTextFile(path, `export default ${JSON.stringify(assets)};\n`);
  return path;
}

if (import.meta.main) await buildWeb(Deno.args[0]);
