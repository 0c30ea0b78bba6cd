/**
 * `stepwell work` on 24 independent items in a repository of 2,000 files, beside release 1.1.0,
 * which lands one item for each run of the checks. It takes about ten minutes.
 */
import { cpSync } from "node:fs";
import { join } from "pathe";
import { REPOSITORY } from "../build/bundle.ts";
import { createWorkProject } from "../support/work_project.ts";
import type { Bench, Command, Figure, Suite } from "./harness.ts";

const SERIAL_RELEASE = "6e8c214";
const ITEMS = 24;
const JOBS = 8;
const FILES = 2000;

/** It sleeps, and adds a part with its test. On a second attempt it mends the part. */
const AGENT = `cat > /dev/null; sleep 3
case "$FAILING $STEPWELL_ATTEMPT" in *" $STEPWELL_ITEM "*1) word=wrong;; *) word=right;; esac
echo $word > "parts/$STEPWELL_ITEM"
echo "grep -q right parts/$STEPWELL_ITEM" > "tests/$STEPWELL_ITEM.sh"
test -d node || exit 0
cat > "node/$STEPWELL_ITEM.test.cjs" <<END
require("node:test")("$STEPWELL_ITEM", () => {
  require("assert").match(require("fs").readFileSync("parts/$STEPWELL_ITEM", "utf8"), /right/);
});
END`;

const SLEEPING_SUITE = `sleep 5; count=0; code=0
for test in tests/*.sh; do
  count=$((count + 1))
  if sh "$test"; then echo "ok $count - $test"; else echo "not ok $count - $test"; code=1; fi
done
echo "1..$count"; exit $code`;

const BUSY_TEST = `import { pbkdf2Sync } from "node:crypto";
import test from "node:test";

test("derives a key", () => void pbkdf2Sync("word", "salt", 4e6, 32, "sha256"));
`;

interface Load {
  name: string;
  check: string;
  files?: Record<string, string>;
  /** The items whose first attempt is wrong. */
  failing?: string[];
  atLeast?: number;
}

const LOADS: Load[] = [
  { name: "a check that sleeps 5 s", check: "sh suite.sh", atLeast: 3 },
  {
    name: "one item in five fails once",
    check: "sh suite.sh",
    failing: ["H3", "H8", "H13", "H18", "H23"],
  },
  {
    name: "a suite that keeps a processor busy",
    check: "node --test",
    files: { "node/key.test.mjs": BUSY_TEST },
  },
];

export const suite: Suite = async (bench) => {
  const serial = serialRelease(bench);
  const figures: Figure[] = [];
  for (const load of LOADS) {
    const timeOf = await prepare(bench, load);
    const [now, then] = [timeOf(bench.bundled), timeOf(serial)];
    figures.push({
      name: `against 1.1.0: ${load.name}`,
      value: then.seconds / now.seconds,
      unit: "× as fast",
      atLeast: load.atLeast,
      note: `${then.seconds.toFixed(1)} s / ${now.seconds.toFixed(1)} s`,
    }, {
      name: "runs of the checks for each item",
      value: now.runs / ITEMS,
      unit: "runs",
      atMost: load.failing ? undefined : 3.3,
      note: `1.1.0: ${(then.runs / ITEMS).toFixed(1)}`,
    });
  }
  return figures;
};

function serialRelease(bench: Bench): Command {
  const folder = join(bench.scratch, "release");
  Deno.mkdirSync(folder);
  bench.run(["sh", "-c", `git archive ${SERIAL_RELEASE} | tar -x -C "$0"`, folder], REPOSITORY);
  return [Deno.execPath(), "run", "-A", "--quiet", join(folder, "src/main.ts")];
}

/** Gives a function that times a run in a fresh copy with no warm folder, where all must land. */
async function prepare(
  bench: Bench,
  { check, files, failing = [] }: Load,
): Promise<(stepwell: Command) => { seconds: number; runs: number }> {
  const place = Deno.makeTempDirSync({ dir: bench.scratch });
  const [model, copy, tally] = [join(place, "model"), join(place, "copy"), join(place, "runs")];
  const sources = Array.from({ length: FILES }, (_, index) => [
    `src/module-${index % 40}/file-${index}.js`,
    `export const value${index} = ${index};\n`.repeat(40),
  ]);
  await createWorkProject(model, {
    check: `echo >> "${tally}"; ${check}`,
    files: {
      ...Object.fromEntries(sources),
      "parts/first": "right\n",
      "tests/first.sh": "grep -q right parts/first\n",
      "suite.sh": SLEEPING_SUITE,
      ...files,
    },
    items: Array.from(
      { length: ITEMS },
      (_, at) => ({ title: `Write part ${at + 1}`, priority: "high" }),
    ),
  });
  const env = [
    `FAILING= ${failing.join(" ")} `,
    ...["WORKTREES", "WORKSPACES"].map((kind) => `STEPWELL_${kind}=${join(place, kind)}`),
  ];
  return (stepwell) => {
    cpSync(model, copy, { recursive: true });
    Deno.writeTextFileSync(tally, "");
    bench.run(["git", "status"], copy);
    const start = performance.now();
    bench.run([
      "env",
      ...env,
      ...stepwell,
      "work",
      "--command",
      AGENT,
      "--jobs",
      String(JOBS),
      "-y",
    ], copy);
    const seconds = (performance.now() - start) / 1000;
    const landed = bench.run(["git", "log", "--format=%s"], copy).match(/^H\d+:/gm)?.length;
    if (landed !== ITEMS) throw new Error(`${stepwell.at(-1)} landed ${landed ?? 0} items`);
    Deno.removeSync(copy, { recursive: true });
    return { seconds, runs: Deno.readTextFileSync(tally).length };
  };
}
