/**
 * Plays a forge through many pull requests, in each kind of repository that this git can make:
 *
 *     deno run -A scripts/soak/forge.ts [SEEDS] [REQUESTS] [URL]
 *
 * With a URL such as `ssh://localhost:2222`, the clones reach this machine's folders through that.
 */
import { playForge } from "../../tests/team/forge.ts";
import { run } from "../../tests/support/project.ts";

const [seeds = "5", count = "90", url] = Deno.args;
const { stdout, stderr } = await run("git", ["init", "-h"]);
const formats = [[], ["--object-format=sha256"], ["--ref-format=reftable"]]
  .filter(([option = ""]) => (stdout + stderr).includes(option.replace(/^--|=.*/g, "")));
const urlOf = url ? (folder: string) => url + folder : undefined;

for (let seed = 1; seed <= Number(seeds); seed++) {
  const format = formats[(seed - 1) % formats.length];
  const { fromForks, reverted } = await playForge(seed, Number(count), { format, urlOf });
  const line = `seed ${seed} ${format}: ${fromForks} from forks, ${reverted} reverted\n`;
  Deno.stdout.writeSync(new TextEncoder().encode(line));
}
