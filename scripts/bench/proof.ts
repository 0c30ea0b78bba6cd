/** A proof in a repository of 2,000 files, with 300 MB of packages in 30,000 files. */
import { dirname, join } from "pathe";
import { Workspaces } from "../../src/workspace/workspaces.ts";
import { createWorkProject } from "../support/work_project.ts";
import { type Bench, type Figure, median, ratio, type Suite } from "./harness.ts";

const FILES = 2000;
const PACKAGES = { count: 1000, folders: 3, files: 30, bytes: 10_000 };

export const suite: Suite = async (bench) => {
  const [root, counter] = [join(bench.scratch, "proof"), join(bench.scratch, "proof-runs")];
  Deno.env.set("STEPWELL_WORKSPACES", join(bench.scratch, "workspaces"));
  await createProject(root, counter);
  const stepwell = (...args: string[]) => bench.run([...bench.bundled, ...args, "--apply"], root);
  stepwell("start");
  write(root, "src/value.js", "module.exports = [1, 2];\n");
  write(root, "test/new.test.js", testFor(2));
  const { verdict } = JSON.parse(stepwell("done", "--json"));
  if (verdict !== "proven") throw new Error(`the verdict is ${verdict}`);
  const runs = Deno.readTextFileSync(counter).length;
  return [
    { name: "the runs of the checks in one proof", value: runs, unit: "runs", atMost: 3 },
    await warmWorkspace(bench, root),
  ];
};

/** The workspace goes back and forth between two commits, and git writes all of one anew. */
async function warmWorkspace(bench: Bench, root: string): Promise<Figure> {
  bench.run(["git", "add", "--all"], root);
  bench.run(["git", "commit", "--quiet", "--message=Work"], root);
  const workspaces = new Workspaces(root, {});
  const plain = join(bench.scratch, "proof-checkout");
  bench.run(["git", "worktree", "add", "--quiet", "--detach", plain], root);
  const [own, git]: [number[], number[]] = [[], []];
  for (let run = 0; run < bench.runs; run++) {
    let start = performance.now();
    const elapsed = () => Promise.resolve(performance.now() - start);
    own.push(await workspaces.use(`HEAD~${run % 2}`, {}, elapsed));
    Deno.removeSync(join(plain, "src"), { recursive: true });
    start = performance.now();
    bench.run(["git", "checkout", "--quiet", "--force"], plain);
    git.push(await elapsed());
  }
  const bound = { unit: "× git checkout", atMost: 2 };
  return ratio("a warm workspace until it is ready", [median(own), median(git)], bound);
}

async function createProject(root: string, counter: string): Promise<void> {
  const sources = Array.from({ length: FILES }, (_, index) => [
    `src/module-${index % 40}/file-${index}.js`,
    `exports.value${index} = ${index};\n`.repeat(40),
  ]);
  await createWorkProject(root, {
    check: "npm test",
    files: {
      ...Object.fromEntries(sources),
      ".gitignore": "node_modules\n",
      "package.json": JSON.stringify({
        scripts: { pretest: `echo >> "${counter}"`, test: "node --test" },
      }),
      "src/value.js": "module.exports = [1];\n",
      "test/old.test.js": testFor(1),
    },
    items: [{ title: "Add a value" }],
  });
  const text = "x".repeat(PACKAGES.bytes);
  for (let number = 0; number < PACKAGES.count; number++) {
    for (let file = 0; file < PACKAGES.files; file++) {
      write(root, `node_modules/package-${number}/${file % PACKAGES.folders}/${file}.js`, text);
    }
  }
}

function testFor(value: number): string {
  const check = `require("assert")(require("../src/value").includes(${value}))`;
  return `require("node:test")("it has ${value}", () => ${check});\n`;
}

function write(root: string, path: string, text: string): void {
  Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
  Deno.writeTextFileSync(join(root, path), text);
}
