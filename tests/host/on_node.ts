import { build } from "rolldown";
import { Project, REPOSITORY, run } from "../support/project.ts";

export const hasNode = await run("node", ["--version"]).then(({ code }) => code === 0, () => false);

/** Bundles a module of the repository, and gives a script that Node and Deno both run. */
export async function bundled(entry) {
  const script = Project.of().path("bundle.mjs");
  const args = ["bundle", "--quiet", "--output", script, entry];
  const { code, stderr } = await run(Deno.execPath(), args, { cwd: REPOSITORY });
  if (code !== 0) throw new Error(`deno bundle failed: ${stderr}`);
  // As in the real build, since Node 20 has no `using`.
  const output = { file: script, codeSplitting: false };
  await build({ input: script, platform: "node", transform: { target: "node20" }, output });
  return script;
}
