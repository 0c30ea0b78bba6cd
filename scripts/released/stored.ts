/** Projects in which a release writes every kind of file that it stores. */
import fs from "node:fs";
import { join } from "pathe";
import { Project, run } from "../../tests/support/project.ts";
import { addRemote, envOf, folderBeside, pack } from "./packing.ts";

/** Runs command lines of the release in the project. */
interface Stepwell {
  each(...lines: string[]): Promise<void>;
  /** The line must exit with 1. */
  fails(line: string): Promise<void>;
}

const GARDEN_FILES = {
  "steps/load.mjs": `import fs from "node:fs";
const { names = ["bean", "pea"] } = JSON.parse(fs.readFileSync(0, "utf8"));
process.stderr.write("loaded " + names.length + "\\n");
process.stdout.write(JSON.stringify({ seeds: names.map((name) => ({ name })) }));
`,
  "steps/weigh.mjs": `import fs from "node:fs";
const { name } = JSON.parse(fs.readFileSync(0, "utf8"));
process.stdout.write(JSON.stringify({ label: "one " + name, grams: name.length }));
`,
  "heavy.json": `{ "names": ["pumpkin"] }\n`,
  ".stateful-spec/flow.conf": "[spawn]\nprogram = git\nengineer = --version\n",
};

const SHOP_FILES = {
  "check.sh": "! grep -rs BAD src\n",
  "src/till": "open\n",
  ".stepwell/pipeline.yaml": `version: 1
steps:
  - { name: tests, run: sh check.sh, output: text }
  - { name: lint, run: git --version, output: text, needs: [] }
`,
};

/** `program` starts the release. Each project is packed into a folder of its name. */
export async function writeStored(program: string[], target: string): Promise<void> {
  for (const [fill, files] of [[garden, GARDEN_FILES], [shop, SHOP_FILES], [team, SHOP_FILES]]) {
    const project = await Project.of(files).commit();
    const stepwell = stepwellIn(project, program);
    await fill(project, stepwell);
    const folder = join(target, fill.name);
    pack(project, folder);
    if (fill === garden) await stepwell.each(`export --output "${join(folder, "backup.json")}"`);
  }
}

function stepwellIn(project: Project, [program, ...start]: string[]): Stepwell {
  const expect = async (line: string, exitCode: number) => {
    const words = line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ""));
    const place = { cwd: project.root, env: envOf(project) };
    const { code, stdout, stderr } = await run(program, [...start, ...words], place);
    if (code !== exitCode) throw new Error(`${line} exited with ${code}:\n${stdout}${stderr}`);
  };
  return {
    async each(...lines) {
      for (const line of lines) await expect(line, 0);
    },
    fails: (line) => expect(line, 1),
  };
}

/** A plan with its history, tags, views, pipeline records, flow and project list. */
async function garden(project: Project, { each, fails }: Stepwell): Promise<void> {
  await each("init --name Garden");
  project.write(
    ".stepwell/pipeline.yaml",
    "version: 1\nsteps:\n  - { name: load, run: node steps/load.mjs, inputs: [steps/load.mjs] }\n",
  );
  await each(
    `pipeline add-step weigh --run "node steps/weigh.mjs" --each seeds --assert "grams < 5"`,
  );
  await project.commit();
  // Only a repository with a second worktree has a ledger of IDs and of released claims.
  await project.worktree("other");
  await each(
    `tag add soil --color 92400e --description "Needs digging" -y`,
    `add "Dig the bed" --priority critical --tags soil -y`,
    `plan-phase "Phase 1 — Ground" --step "1.1 Dig (K1)" --goal "A bed" -y`,
    `progress-update --phase 1 --step 1.1 --status done --note "It is level" -y`,
    `archive K1 --note Dug -y`,
  );
  project.write("docs/archive/BACKLOG_ARCHIVE.p0.md", "");
  await each(
    `add "Weigh the seeds" --priority high --check weigh -y`,
    `add "Sow the beans" --priority high --text "- **Location:** Süd bed" --tags soil ` +
      `--due 2020-05-01 --depends-on K1 --check weigh -y`,
    `add "Water the rows" --priority medium --depends-on H2 --parent H1 -y`,
    `add "Buy a gnome" --priority low -y`,
    `add "Mend the fence" --priority low -y`,
    `update M1 --clear parent -y`,
    `add "Paint the posts" --priority low --parent L2 -y`,
    `remove L1 --note "No room" -y`,
    `plan-phase "Phase 2 — Seeds" --step "2.1 Order" -y`,
    `progress-update --phase 2 --step 2.1 --status done -y`,
    `plan-phase "Phase 3 — Sowing" --step "3.1 Sow (H2)" --step "3.2 Water (M1)" ` +
      `--goal "Rows of beans" --acceptance "They sprout" -y`,
    `view add Spring H2 M1 --description "Before May" --dimension season --node "H2 10,20 First" -y`,
    `claim H2 --assignee ada -y`,
    `claim L3 --assignee bob -y`,
    `release L3 -y`,
    `pipeline run`,
    `pipeline save-case default`,
  );
  await fails(`pipeline run --input heavy.json`);
  await each(
    `pipeline check`,
    `pipeline variance weigh[0] --runs 2 --case default`,
    `archive H1 -y`,
    `flow init --agents 2 --phase 3 --iteration sowing`,
    `flow submit-plan`,
    `flow approve-plan`,
    `flow spec-ready`,
    `flow spawn`,
    `flow submit --gate test=0`,
    `flow request-changes "The rows are crooked"`,
    `update L2 --title "Burn the fence" -y`,
    `undo -y`,
    `update M1 --assignee cy -y`,
    `projects add --name Garden --description "Behind the house" --start-date 2020-03-01 ` +
      `--target-date 2020-09-30`,
  );
}

/** Notes, every way in which an item can end, and the runner's jobs. */
async function shop(project: Project, { each, fails }: Stepwell): Promise<void> {
  await each(
    "init --name Shop",
    ...["Proven", "Noted", "Unverified"].map(addChecked),
    `${addChecked("Forced")} --text "- [ ] It is fast"`,
    `${addChecked("Dropped")} --check lint`,
    ...["Stepped", "Removed", "Open", "Landed", "Parked", "Blocked"].map(addChecked),
    addChecked("Dusted"),
    `add Unchecked --priority low -y`,
    `plan-phase "Phase 1 — Opening" --step "1.1 Sweep (H6)" --step "1.2 Open (H8)" ` +
      `--step "1.3 Dust (H12)" -y`,
  );
  await project.commit();
  await each(
    `done H1 -y`,
    `start H2 --assignee ada -y`,
    `note H2 "Prices are in cents" -y`,
    `done H2 --note "Rounds up; see the till" -y`,
    `done H4 --force -y`,
    `update H5 --check tests -y`,
    `done H5 -y`,
    `progress-update --phase 1 --step 1.3 --status done -y`,
    `remove H7 --note "Not wanted" -y`,
    `done L1 --note "Nothing to check" -y`,
    `start H8 --assignee ada -y`,
    `note H8 "The key is under the mat" -y`,
  );
  project.write("src/till", "BAD\n");
  await each(
    `archive H3 --note "By hand" --unverified "the printer is away" -y`,
    `progress-update --phase 1 --step 1.1 --status done --unverified "no broom" -y`,
  );
  project.write("src/till", "open\n");
  await project.commit();
  await each(
    `work H9 --command "echo landed > src/landed" -y`,
    `work H10 --command "echo parked > src/parked" --review human -y`,
  );
  await fails(`work H11 --command "echo BAD > src/blocked" --attempts 1 -y`);
}

/** A shared plan with an item that has landed, two that wait to, and an unsent one. */
async function team(project: Project, { each }: Stepwell): Promise<void> {
  await addRemote(project);
  await each("init --name Team", ...["Landed", "Waiting", "Excused"].map(addChecked));
  await project.commit();
  await project.git("push", "--quiet", "origin", "main");
  await each("team init -y");
  await project.commit();
  await project.git("push", "--quiet", "origin", "main");

  const finishOn = async (branch: string, line: string) => {
    await project.git("switch", "--quiet", "-c", branch);
    project.write(`src/${branch}`, branch === "excused" ? "BAD\n" : `${branch}\n`);
    await project.commit();
    await each(line);
    await project.git("switch", "--quiet", "main");
  };
  await finishOn("landed", `done H1 --note "Went well" -y`);
  await project.git("merge", "--quiet", "landed");
  await project.git("push", "--quiet", "origin", "main");
  await each("team sync -y");
  await finishOn("waiting", `done H2 --note "Needs a second look" -y`);
  await finishOn("excused", `done H3 --unverified "the check is wrong" -y`);

  const remote = folderBeside(project, "remote");
  fs.renameSync(remote, `${remote}-away`);
  await each(`add Unsent --priority high -y`);
  fs.renameSync(`${remote}-away`, remote);
}

function addChecked(title: string): string {
  return `add ${title} --priority high --check tests -y`;
}
