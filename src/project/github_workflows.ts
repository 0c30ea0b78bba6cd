/** The GitHub Actions workflows: `verify` on pull requests, `team sync` on the trunk, and `work`. */
import { join, relative } from "pathe";
import { StepwellError } from "../base/error.ts";
import { findRepository } from "../git/repository.ts";
import { host } from "../host/mod.ts";
import { fetchedFrom } from "../host/origin.ts";
import { readText } from "../host/text_file.ts";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import { readWorkspaceSettings } from "../proof/work_file.ts";
import type { Folders } from "../store/plan/location.ts";
import { confinedTools, scalar, toolSteps } from "./workflow_tools.ts";

const RUNS_STEPWELL = /\bstepwell(?:@\S+)? (?:verify|team sync|work)\b/;
/** How a workflow runs stepwell: by its name, as release 1.1.0 wrote it, or from an address. */
const FETCHES_STEPWELL =
  /\bnpx (?:-y |--yes )?(?:--package ("[^"\n]*"|\S+) )?stepwell(?:@\S+)?(?= )/g;
const INSTALLS_STEPWELL =
  /(?<=npm install --global --install-links )(?:"\$\{\{ vars\.STEPWELL_PACKAGE .*?"|\S+)(?=.* # stepwell\b)/g;
/** For a copy of unknown origin. Without the variable, the job fails on a path that says why. */
const GIVEN_PACKAGE = `"\${{ vars.STEPWELL_PACKAGE || './set-the-variable-STEPWELL_PACKAGE' }}"`;
/** As release 1.1.0 wrote it, with the token in reach of the checks. */
const UNCONFINED_SYNC = /^ +run: npx -y stepwell@\S+ team sync --verify --apply$/m;

/** The package of each client, and the secret that logs it in. */
const CLIENTS: Record<string, { name: string; secret: string } | undefined> = {
  claude: { name: "@anthropic-ai/claude-code", secret: "ANTHROPIC_API_KEY" },
  codex: { name: "@openai/codex", secret: "CODEX_API_KEY" },
  gemini: { name: "@google/gemini-cli", secret: "GEMINI_API_KEY" },
  opencode: { name: "opencode-ai", secret: "ANTHROPIC_API_KEY" },
};

interface WorkflowRequest {
  /** Where npm can fetch the stepwell that is running, if that is known. */
  origin?: string;
  remove?: boolean;
  /** Asks for the workflow that runs agents. One that is there already is renewed without it. */
  work?: WorkRequest;
}

export interface WorkRequest {
  /** The clients that the project's settings name. */
  agents: readonly string[];
  /** Set if the settings leave the choice of the agent to the command. */
  agentFlag?: string;
}

interface Job {
  prefix: string;
  /** Where npm fetches stepwell. */
  address: string;
}

/** The changes that write the workflows, renew them, or with `remove` delete them. */
export function workflowChanges(
  { codeRoot: root, store: { trunk } }: Folders,
  { origin, remove, work }: WorkflowRequest,
): FileChange[] {
  const { top, prefix } = findRepository(root) ?? { top: host.realPath(root), prefix: "" };
  const job = { prefix, address: origin ?? GIVEN_PACKAGE };
  const [branch, verifying] = [trunk?.configuredName ?? "main", workflowText(root, job)];
  const workflows = [
    { name: "stepwell", command: "verify", fresh: verifying },
    {
      name: "stepwell-sync",
      command: "team sync",
      fresh: trunk && syncWorkflowText(root, job, branch),
    },
    {
      name: "stepwell-work",
      command: "work",
      fresh: trunk && work && workWorkflowText(root, job, work),
    },
  ];
  return workflows.flatMap(({ name, command, fresh }) => {
    if (remove && work && command !== "work") return [];
    const file = join(top, workflowPath(prefix, name));
    const [path, before] = [relative(join(top, prefix), file), readText(file)];
    if (!fresh && !before?.includes(` ${command} `)) return [];
    const isOutdated = before && UNCONFINED_SYNC.test(before) &&
      hasOnlyLinesOf(before.replace(UNCONFINED_SYNC, ""), `${fresh}${verifying}`);
    const text = before === undefined || isOutdated ? fresh : renewedWorkflow(before, origin);
    if (fresh && text === undefined) {
      throw new StepwellError(
        "FILE_EXISTS",
        `${path} exists, and does not run \`stepwell ${command}\``,
        {
          hint: "It was not changed. Give that workflow another name, and run this again.",
        },
      );
    }
    if (!isOutdated && text === undefined) return [];
    // After `team leave`, the workflows of a shared plan would only fail.
    const after = remove || (!trunk && command !== "verify") ? undefined : text;
    return before === after ? [] : changeBetween({ path, description: "workflow", before, after });
  });
}

/** The secrets that the workflow of `work` reads. */
export function secretsFor({ agents }: WorkRequest): string[] {
  return [...new Set(agents.flatMap((agent) => CLIENTS[agent]?.secret ?? []))];
}

/** `prefix` is the project's folder below the repository's top. Each project has its own file. */
function workflowPath(prefix: string, name: string): string {
  const suffix = prefix && `-${prefix.replace(/[^\w.-]+/g, "-")}`;
  return `.github/workflows/${name}${suffix}.yml`;
}

function workflowText(root: string, { prefix, address }: Job): string {
  return `# Runs the checks of every item that a pull request finishes.
name: ${prefix ? scalar(`stepwell ${prefix}`) : "stepwell"}

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
${folderOf(prefix)}    steps:
      - uses: actions/checkout@v7
        with:
          # verify compares with the merge base, so it needs the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      # Install here whatever the checks need.
${indented(6, toolSteps(root, prefix))}      - name: Verify the finished items
        run: ${fetchedFrom(address).join(" ")} verify --since "$BASE"
        env:
          BASE: \${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
`;
}

/** A file of its own, so that the right to push is out of any pull request's reach. */
function syncWorkflowText(root: string, job: Job, trunk: string): string {
  const name = scalar(`stepwell sync ${job.prefix}`.trim());
  const step = { name: "Archive the landed items", command: "team sync --verify" };
  return `# Archives the items of the shared plan whose code has landed.
name: ${name}

on:
  push:
    branches: [${JSON.stringify(trunk.replaceAll("+", "\\+"))}]

permissions:
  contents: write

concurrency: ${name}

jobs:
  sync:
    runs-on: ubuntu-latest
${pushingSteps(root, job, step)}`;
}

function workWorkflowText(root: string, job: Job, work: WorkRequest): string {
  const name = scalar(`stepwell work ${job.prefix}`.trim());
  const step = {
    name: "Work on the ready items",
    command: `work${work.agentFlag ? ` --agent ${work.agentFlag}` : ""} --push --until 5h`,
    packages: work.agents.flatMap((agent) => CLIENTS[agent]?.name ?? []),
    env: secretsFor(work).map((secret) => `${secret}: \${{ secrets.${secret} }}`),
  };
  return `# Has agents work on the ready items of the shared plan, on several machines at once.
name: ${name}

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: write

concurrency: ${name}

jobs:
  work:
    runs-on: ubuntu-latest
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        machine: [1, 2]
${pushingSteps(root, job, step)}      - name: Report
        if: always()
        run: stepwell work status --markdown >> "$GITHUB_STEP_SUMMARY"
`;
}

/** The token is in no file, and only in the environment of a stepwell that confines all that it starts. */
function pushingSteps(
  root: string,
  { prefix, address }: Job,
  step: { name: string; command: string; packages?: string[]; env?: string[] },
): string {
  const tools = confinedTools(root, prefix);
  const setup = tools.setup && !readWorkspaceSettings(root).setup
    ? ` --setup "${tools.setup}"`
    : "";
  const packages = [address, ...step.packages ?? []].join(" ");
  return `${folderOf(prefix)}    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - name: Install stepwell and its sandbox
        working-directory: \${{ runner.temp }}
        run: |
          npm install --global --install-links ${packages} # stepwell comes first
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
          git config --global user.name "github-actions[bot]"
          git config --global user.email "41898282+github-actions[bot]@users.noreply.github.com"
      - uses: actions/checkout@v7
        with:
          # stepwell looks for each item's code in the history.
          fetch-depth: 0
          persist-credentials: false
      # Install tools here, but run none of the project's code: any step could take the token.
      # The project's packages belong in "setup", which runs in the sandbox.
${indented(6, tools.steps)}      - name: ${step.name}
        run: stepwell ${step.command} --sandbox${setup} --apply
        env:
${indented(10, [...step.env ?? [], ...tools.env])}          PUSH_TOKEN: \${{ github.token }}
          GIT_CONFIG_COUNT: 1
          GIT_CONFIG_KEY_0: credential.\${{ github.server_url }}.helper
          GIT_CONFIG_VALUE_0: '!f() { echo username=x-access-token; echo "password=$PUSH_TOKEN"; }; f'
`;
}

/** A workflow is its owner's to edit, so only the address is renewed. Gives nothing for another's. */
function renewedWorkflow(text: string, origin: string | undefined): string | undefined {
  if (!RUNS_STEPWELL.test(text)) return undefined;
  return text.replace(
    FETCHES_STEPWELL,
    (_, present) => fetchedFrom(origin ?? present ?? GIVEN_PACKAGE).join(" "),
  ).replace(INSTALLS_STEPWELL, (present) => origin ?? present);
}

/** Whether nobody has added to a workflow, apart from comments. */
function hasOnlyLinesOf(text: string, written: string): boolean {
  const known = new Set(written.split("\n"));
  return text.split(/\r?\n/).every((line) => known.has(line) || /^\s*#/.test(line));
}

function folderOf(prefix: string): string {
  return prefix && `    defaults:\n      run:\n        working-directory: ${scalar(prefix)}\n`;
}

function indented(spaces: number, lines: readonly string[]): string {
  return lines.map((line) => `${" ".repeat(spaces)}${line}\n`).join("");
}
