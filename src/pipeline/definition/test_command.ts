/** Sees how a project is tested. It only reads files, and loads nothing heavy. */
import { join } from "pathe";
import { jsonIn } from "../../base/json.ts";
import { host } from "../../host/mod.ts";
import { readStoredText } from "../layout.ts";

const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
} as const;
const PYTEST_SETTINGS = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt"];
const TESTS =
  /^(?:tests?|pytest|unittest|nextest|tox|rspec|phpunit|jest|vitest|mocha|ctest)(?:[:-].*|\.sh)?$/;
/** Words that start a command, and say nothing of what it checks. */
const RUNNERS =
  /^(?:npm|npx|pnpm|yarn|bunx?|deno|node|cargo|go|uvx?|poetry|python\d?|make|just|(?:ba)?sh|run|task|exec|bundle|dotnet|mix|swift|mvnw?|gradlew?)$/;

/** The word that says what a command does: `lint` in `npm run lint`. */
export function subjectOf(command: string): string {
  return command.replace(/(?<=\bnode .*)--test\b/, "test").split(/\s+/)
    .filter((word) => !/^-|=/.test(word)).map((word) => word.replace(/^.*[\\/]/, ""))
    .find((word) => !RUNNERS.test(word)) ?? "";
}

export function runsTests(command: string): boolean {
  // `test -f FILE` is the shell's own, and tests nothing.
  return TESTS.test(subjectOf(command)) && !command.startsWith("test ");
}

/** The command that runs the project's tests, if its files tell. */
export function testCommandOf(root: string): string | undefined {
  const read = (name: string) =>
    host.stat(join(root, name))?.kind === "file" ? readStoredText(join(root, name)) : undefined;
  const has = (name: string) => host.stat(join(root, name)) !== undefined;

  const manifest = read("package.json")?.replace(/^\uFEFF/, "") ?? "";
  const script = jsonIn<{ scripts?: { test?: unknown } }>(manifest)?.scripts?.test;
  // `npm init` writes a script that only fails.
  if (typeof script === "string" && !script.includes("no test specified")) {
    const manager = packageManagerOf(root);
    return manager === "bun" ? "bun run test" : `${manager} test`;
  }
  const deno = read("deno.json") ?? read("deno.jsonc");
  if (deno !== undefined) {
    const hasTask = /"tasks"\s*:[^]*?"test"\s*:\s*(?:"|\{[^{}]*"(?:command|dependencies)")/;
    return hasTask.test(deno) ? "deno task test" : "deno test";
  }
  if (has("Cargo.toml")) return "cargo test";
  if (has("go.mod")) return "go test ./...";
  const usesPytest = has("pytest.ini") || has("conftest.py") ||
    PYTEST_SETTINGS.some((name) => read(name)?.includes("pytest")) ||
    ["", "tests", "test"].some((folder) => hasPythonTests(join(root, folder)));
  if (usesPytest) return has("uv.lock") ? "uv run pytest" : "pytest";
  const makefile = read("GNUmakefile") ?? read("Makefile") ?? read("makefile") ?? "";
  const target = ["test", "check"].find((name) =>
    new RegExp(`^${name} *:(?!=)`, "m").test(makefile)
  );
  return target && `make ${target}`;
}

export function packageManagerOf(root: string): "npm" | "pnpm" | "yarn" | "bun" {
  return Object.entries(LOCK_FILES).find(([name]) => host.stat(join(root, name)))?.[1] ?? "npm";
}

function hasPythonTests(folder: string): boolean {
  return host.readFolder(folder).some(({ name }) => /^test_.*\.py$|_test\.py$/.test(name));
}
