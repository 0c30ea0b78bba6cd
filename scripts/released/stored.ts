/** Has a release write every kind of file that it stores, and unpacks those files again. */
import fs from "node:fs";
import { dirname, join, normalize } from "pathe";
import { Project } from "../../tests/support/project.ts";
import { type Checkout, configFolder, sharedFolder } from "./checkout.ts";

/** Stands for the project's folder in the files that hold an absolute path. */
const ROOT = "{root}";
/** Under its own name, a `.gitignore` would keep `.stepwell/local` out of this repository. */
const IGNORE = { real: /\.gitignore$/, packed: /dot-gitignore$/ };

const BY_HAND = {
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

export async function writeStored(checkout: Checkout, target: string): Promise<void> {
  const project = await Project.of(BY_HAND).commit();
  const stepwell = async (line: string, exitCode = 0) => {
    const args = line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ""));
    const { code, stdout, stderr } = await checkout.cli(project, args);
    if (code !== exitCode) throw new Error(`${line} exited with ${code}:\n${stdout}${stderr}`);
  };
  const each = async (...lines: string[]) => {
    for (const line of lines) await stepwell(line);
  };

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
  await stepwell(`pipeline run --input heavy.json`, 1);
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

  fs.rmSync(target, { recursive: true, force: true });
  for (const [part, folder] of partsOf(project)) {
    for (const [name, text] of textsBelow(folder)) {
      if (name.startsWith(".git/")) continue;
      const packed = join(target, part, name.replace(IGNORE.real, "dot-gitignore"));
      write(packed, text.replaceAll(normalize(project.root), ROOT));
    }
  }
  await each("export --output backup.json");
  write(join(target, "backup.json"), project.read("backup.json"));
}

/** The stored project in a new repository, with its project list beside it. */
export async function unpackStored(source: string): Promise<Project> {
  const project = Project.of();
  for (const [part, folder] of partsOf(project)) {
    for (const [name, text] of textsBelow(join(source, part))) {
      const real = join(folder, name.replace(IGNORE.packed, ".gitignore"));
      write(real, text.replaceAll(ROOT, normalize(project.root)));
    }
  }
  await project.git("init", "--quiet", "-b", "main");
  return await project.commit();
}

function partsOf(project: Project): [string, string][] {
  return Object.entries({
    project: project.root,
    config: configFolder(project),
    git: sharedFolder(project),
  });
}

function textsBelow(folder: string): [string, string][] {
  return fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map(normalize)
    .filter((name) => fs.statSync(join(folder, name)).isFile())
    .map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]);
}

function write(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}
