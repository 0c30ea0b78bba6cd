/** The steps of a workflow that install what a project's checks usually need. */
import { join } from "pathe";
import { host } from "../host/mod.ts";
import { packageManagerOf, testCommandOf } from "../pipeline/definition/test_command.ts";
import { readStoredText } from "../pipeline/layout.ts";

const PYTHON = ["- uses: actions/setup-python@v6", "  with:", '    python-version: "3.x"'];
const COREPACK = "npm install --global --force corepack";
const PYTHON_PACKAGES = ".python-packages";

/** What a job that may push installs, with nothing of the project's run outside the sandbox. */
interface ConfinedTools {
  steps: string[];
  /** Installs the project's packages within the sandbox. */
  setup?: string;
  env: string[];
}

/** The runner comes with Rust, make and a compiler. */
export function toolSteps(root: string, prefix: string): string[] {
  const install = nodeInstall(root);
  const python = pythonPackages(root);
  return [
    ...languageSteps(root, prefix),
    ...install ? [`- run: ${needsCorepack(root) ? `${COREPACK} && ` : ""}${install}`] : [],
    ...python ? [...PYTHON, `- run: pip install ${python.join(" ")}`] : [],
  ];
}

export function confinedTools(root: string, prefix: string): ConfinedTools {
  const [tool, ...packages] = pythonPackages(root) ?? [];
  const wanted = packages.join(" ").replace("-e ", "");
  const pip = wanted && `pip install --target ${PYTHON_PACKAGES} ${wanted}`;
  return {
    steps: [
      ...languageSteps(root, prefix),
      ...needsCorepack(root) ? [`- run: ${COREPACK}`] : [],
      ...tool ? [...PYTHON, `- run: pip install ${tool}`] : [],
    ],
    setup: [nodeInstall(root), pip].filter(Boolean).join(" && ") || undefined,
    env: pip ? [`PYTHONPATH: .:src:${PYTHON_PACKAGES}`] : [],
  };
}

/** A folder's name stays text, both to YAML and to GitHub's expressions. */
export function scalar(text: string): string {
  return /^[a-z][\w/ .-]*\w$/i.test(text) && !/^(?:true|false|null)$/i.test(text)
    ? text
    : JSON.stringify(text.replaceAll("${{", () => "${{ '${{' }}"));
}

function languageSteps(root: string, prefix: string): string[] {
  const goFile = `    go-version-file: ${scalar(join(prefix, "go.mod"))}`;
  return [
    ...nodeInstall(root) === "bun install" ? ["- uses: oven-sh/setup-bun@v2"] : [],
    ...has(root, "deno.json") || has(root, "deno.jsonc") ? ["- uses: denoland/setup-deno@v2"] : [],
    ...has(root, "go.mod") ? ["- uses: actions/setup-go@v6", "  with:", goFile] : [],
  ];
}

function nodeInstall(root: string): string | undefined {
  if (!has(root, "package.json")) return undefined;
  const manager = packageManagerOf(root);
  return manager === "npm" && has(root, "package-lock.json") ? "npm ci" : `${manager} install`;
}

function needsCorepack(root: string): boolean {
  return has(root, "package.json") && !["npm", "bun"].includes(packageManagerOf(root));
}

/** The tool that runs the tests, and then the project's own packages. */
function pythonPackages(root: string): string[] | undefined {
  if (!testCommandOf(root)?.endsWith("pytest")) return undefined;
  if (has(root, "uv.lock")) return ["uv"];
  const project = readStoredText(join(root, "pyproject.toml")) ?? "";
  return [
    "pytest",
    ...has(root, "requirements.txt") ? ["-r requirements.txt"] : [],
    .../^\[(?:project|build-system)\]/m.test(project) ? ["-e ."] : [],
  ];
}

function has(root: string, name: string): boolean {
  return host.stat(join(root, name)) !== undefined;
}
