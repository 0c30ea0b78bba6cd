/** The GitHub Actions workflows: `verify` on every pull request, and `team sync` on the trunk. */
import { join, relative } from "pathe";
import { StepwellError } from "../base/error.ts";
import { VERSION } from "../base/version.ts";
import { findRepository } from "../git/repository.ts";
import { host } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import { packageManagerOf, testCommandOf } from "../pipeline/definition/test_command.ts";
import { readStoredText } from "../pipeline/layout.ts";
import type { Folders } from "../store/plan/location.ts";

const RUNS_STEPWELL = /\bstepwell(?:@\S+)? (?:verify|team sync)\b/;

/** The changes that write the workflows, renew them, or with `remove` delete them. */
export function workflowChanges(
  { codeRoot: root, store: { trunk } }: Folders,
  { remove }: { remove?: boolean },
): FileChange[] {
  const { top, prefix } = findRepository(root) ?? { top: host.realPath(root), prefix: "" };
  const wanted = {
    "stepwell": workflowText(root, prefix),
    "stepwell-sync": trunk && syncWorkflowText(root, prefix, trunk.configuredName ?? "main"),
  };
  return Object.entries(wanted).flatMap(([name, fresh]) => {
    const file = join(top, workflowPath(prefix, name));
    const [path, before] = [relative(join(top, prefix), file), readText(file)];
    // After `team leave`, the workflow that syncs would only fail.
    if (!fresh && !before?.includes(" team sync")) return [];
    const text = before === undefined ? fresh : renewedWorkflow(before);
    if (text === undefined) {
      const command = name === "stepwell" ? "verify" : "team sync";
      throw new StepwellError(
        "FILE_EXISTS",
        `${path} exists, and does not run \`stepwell ${command}\``,
        {
          hint: "It was not changed. Give that workflow another name, and run this again.",
        },
      );
    }
    const after = remove || !fresh ? undefined : text;
    return before === after ? [] : changeBetween({ path, description: "workflow", before, after });
  });
}

/** `prefix` is the project's folder below the repository's top. Each project has its own file. */
function workflowPath(prefix: string, name: string): string {
  const suffix = prefix && `-${prefix.replace(/[^\w.-]+/g, "-")}`;
  return `.github/workflows/${name}${suffix}.yml`;
}

function workflowText(root: string, prefix: string): string {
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
${toolsOf(root, prefix)}      - name: Verify the finished items
        run: npx -y stepwell@${VERSION} verify --since "$BASE"
        env:
          BASE: \${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
`;
}

/** A file of its own, so that the right to push is out of any pull request's reach. */
function syncWorkflowText(root: string, prefix: string, trunk: string): string {
  const name = scalar(`stepwell sync ${prefix}`.trim());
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
${folderOf(prefix)}    steps:
      - uses: actions/checkout@v7
        with:
          # sync looks for each item's code in the history.
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      # Install here whatever the checks need.
${toolsOf(root, prefix)}      - name: Archive the landed items
        run: npx -y stepwell@${VERSION} team sync --verify --apply
`;
}

/** A workflow is its owner's to edit, so only the version is renewed. Gives nothing for another's. */
function renewedWorkflow(text: string): string | undefined {
  if (!RUNS_STEPWELL.test(text)) return undefined;
  return text.replace(/\bstepwell@\d[\w.+-]*/g, `stepwell@${VERSION}`);
}

function folderOf(prefix: string): string {
  return prefix && `    defaults:\n      run:\n        working-directory: ${scalar(prefix)}\n`;
}

function toolsOf(root: string, prefix: string): string {
  return toolSteps(root, prefix).map((line) => `      ${line}\n`).join("");
}

/** The runner comes with Rust, make and a compiler. */
function toolSteps(root: string, prefix: string): string[] {
  const has = (name: string) => host.stat(join(root, name)) !== undefined;
  const command = testCommandOf(root) ?? "";
  const goFile = `    go-version-file: ${scalar(join(prefix, "go.mod"))}`;
  return [
    ...has("package.json") ? nodeSteps(root) : [],
    ...has("deno.json") || has("deno.jsonc") ? ["- uses: denoland/setup-deno@v2"] : [],
    ...has("go.mod") ? ["- uses: actions/setup-go@v6", "  with:", goFile] : [],
    ...command.endsWith("pytest") ? pythonSteps(root) : [],
  ];
}

function nodeSteps(root: string): string[] {
  const manager = packageManagerOf(root);
  if (manager === "bun") return ["- uses: oven-sh/setup-bun@v2", "- run: bun install"];
  if (manager !== "npm") {
    return [`- run: npm install --global --force corepack && ${manager} install`];
  }
  return [`- run: npm ${host.stat(join(root, "package-lock.json")) ? "ci" : "install"}`];
}

function pythonSteps(root: string): string[] {
  const read = (name: string) => readStoredText(join(root, name));
  const isPackage = /^\[(?:project|build-system)\]/m.test(read("pyproject.toml") ?? "");
  const packages = read("uv.lock") !== undefined ? "uv" : [
    "pytest",
    ...read("requirements.txt") !== undefined ? ["-r requirements.txt"] : [],
    ...isPackage ? ["-e ."] : [],
  ].join(" ");
  return [
    "- uses: actions/setup-python@v6",
    "  with:",
    '    python-version: "3.x"',
    `- run: pip install ${packages}`,
  ];
}

/** A folder's name stays text, both to YAML and to GitHub's expressions. */
function scalar(text: string): string {
  return /^[a-z][\w/ .-]*\w$/i.test(text) && !/^(?:true|false|null)$/i.test(text)
    ? text
    : JSON.stringify(text.replaceAll("${{", () => "${{ '${{' }}"));
}
