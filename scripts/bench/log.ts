import { join } from "pathe";
import { BACKLOG, BACKLOG_ARCHIVE, PLAN_FILES } from "../../src/plan/format/paths.ts";
import { writeSignature } from "../../src/plan/item/signature.ts";
import { ratio, type Suite } from "./harness.ts";
import { generatedItem } from "./projects.ts";

const COMMITS = 5000;
const DAYS = 70;
const OPEN = 1000;
/** One commit in this many changes the plan. The others change code, and name an item. */
const PLAN_EVERY = 5;

/** A week of `log` in a long history, against git printing the plan's patches for that week. */
export const suite: Suite = async (bench) => {
  const cwd = bench.project({ open: OPEN, archived: 1000 });
  bench.run(["git", "init", "--quiet", "--initial-branch=main"], cwd);
  const importer = new Deno.Command("git", {
    args: ["fast-import", "--quiet"],
    cwd,
    stdin: "piped",
  })
    .spawn();
  await ReadableStream.from(history(cwd)).pipeThrough(new TextEncoderStream())
    .pipeTo(importer.stdin);
  if (!(await importer.status).success) throw new Error("git fast-import failed");
  bench.run(["git", "reset", "--quiet", "--hard"], cwd);
  // The pack that fast-import leaves is slower for git to read than a real repository's.
  bench.run(["git", "repack", "-adfq"], cwd);

  const command = [...bench.bundled, "log", "--since", "7d"];
  const { events } = JSON.parse(bench.run([...command, "--json"], cwd));
  const { log, git } = await bench.time({
    log: { command, cwd },
    git: { command: ["git", "log", "-p", "--since=7.days", "--", ...PLAN_FILES], cwd },
  });
  const name = `log --since 7d: ${events.length} events, of ${COMMITS} commits`;
  return [ratio(name, [log, git], { unit: "× git log -p", atMost: 3 })];
};

/** The input of `git fast-import`: each item in turn is started, gets a note and is archived. */
function* history(root: string): Generator<string> {
  const files: Record<string, string> = Object.fromEntries(
    PLAN_FILES.map((path) => [path, Deno.readTextFileSync(join(root, path))]),
  );
  const data = (text: string) => `data ${new TextEncoder().encode(text).length}\n${text}\n`;
  for (let number = 0; number < COMMITS; number++) {
    const at = new Date(Date.now() - (1 - number / COMMITS) * DAYS * 86_400_000);
    const step = Math.floor(number / PLAN_EVERY);
    const { id, title } = generatedItem(1 + Math.floor(step / 3));
    const before = number === 0 ? {} : { ...files };
    if (number % PLAN_EVERY === 0) advance(files, { id, title, at, stage: step % 3 });
    else files[`src/part${number % 50}.ts`] = `export const version = ${number};\n`;
    yield `commit refs/heads/main\ncommitter ada <ada@example.com> ${
      Math.floor(+at / 1000)
    } +0000\n`;
    yield data(`Work on ${id}`);
    for (const [path, text] of Object.entries(files)) {
      if (before[path] !== text) yield `M 644 inline ${path}\n${data(text)}`;
    }
  }
}

function advance(
  files: Record<string, string>,
  { id, title, at, stage }: { id: string; title: string; at: Date; stage: number },
): void {
  const signed = writeSignature({ at, by: "ada" });
  const [block] = new RegExp(`### \\[ \\] ${id} (?:.+\n)+`).exec(files[BACKLOG]!)!;
  const grown = [
    `${block}- **Status:** doing\n- **Assignee:** ada\n- **Claimed:** ${at.toISOString()}\n`,
    `${block}- **Note:** ${signed} — The cause is in the cache.\n`,
    "",
  ][stage]!;
  files[BACKLOG] = files[BACKLOG]!.replace(block, grown)
    .replace(/As of: [\dT:-]+/, `As of: ${at.toISOString().slice(0, 16)}`);
  if (grown) return;
  files[BACKLOG] += `- ${id} — ${title} — done\n`;
  files[BACKLOG_ARCHIVE] += `\n---\n\n${block.replace("[ ]", "[x]")}- **Finished:** ${signed}\n`;
}
