/** Reads results from what runners print: TAP, and the output of go, cargo and deno. */
import { Parser, type Result } from "tap-parser";
import { groupBy } from "../../base/groups.ts";
import { fullName, type Output, type TestResult } from "./test_result.ts";

export function readTap(stdout: string): TestResult[] | undefined {
  if (!/^TAP version \d+$|^1\.\.\d+(?: #.*)?$/m.test(stdout)) return undefined;
  // Each workspace prints a stream of its own.
  return stdout.split(/^(?=TAP version \d+$)/m).flatMap((stream) => {
    // tape names its tests in comments, and only their assertions in the results.
    const hasHeadings = /^# tests \d/m.test(stream) && !stream.includes("# Subtest");
    return tapResults(Parser.parse(stream), hasHeadings);
  });
}

function tapResults(events: ReturnType<typeof Parser.parse>, hasHeadings = false): TestResult[] {
  const results: TestResult[] = [];
  let children: TestResult[] = [];
  let heading: string | undefined;
  for (const [kind, data] of events) {
    if (kind === "child") children = tapResults(data);
    if (kind === "comment" && hasHeadings) heading = data.replace(/^#/, "").trim();
    if (kind === "bailout") {
      results.push({ name: "Bail out!", status: "failed", message: `${data}` });
    }
    if (kind !== "assert") continue;
    const { name, ok, skip, todo, diag } = data as Result;
    const status = skip || todo ? "skipped" : ok ? "passed" : "failed";
    const title = fullName(heading, name) || "(no name)";
    results.push(...children.map((child) => ({ ...child, name: fullName(title, child.name) })));
    const isGroup = children.length > 0 || diag?.type === "suite";
    const failsAlone = status === "failed" && children.every((child) => child.status !== "failed");
    const message = diag?.error ?? diag?.message ?? diag?.stack;
    if (!isGroup || failsAlone) results.push({ name: title, status, message: message?.toString() });
    children = [];
  }
  return results;
}

const GO_STATUS = { PASS: "passed", FAIL: "failed", SKIP: "skipped" } as const;
const GO_RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;

export function readGo({ stdout, stderr }: Output): TestResult[] | undefined {
  const lines = plainGoOutput(stdout).split("\n");
  const results: TestResult[] = [];
  let tests = new Map<string, TestResult>();
  let speaker: TestResult | undefined;
  let owner = { name: "", end: -1 };
  let hasPackages = false;
  for (const [index, line] of lines.entries()) {
    const [, event, mentioned = ""] = /^=== (RUN|CONT|NAME) +(\S+)/.exec(line) ?? [];
    const [, word, finished = ""] = GO_RESULT.exec(line) ?? [];
    const [, outcome, name] = /^(ok|FAIL|\?) *\t(\S+)/.exec(line) ?? [];
    // While one test runs alone, what is said of others comes from a `go test` that it started.
    const isNested = index < owner.end && (mentioned || finished).split("/")[0] !== owner.name;
    if (event && !isNested) {
      if (event === "RUN") tests.set(mentioned, { name: mentioned, status: "failed", message: "" });
      speaker = tests.get(mentioned);
      if (event !== "RUN" || mentioned.includes("/")) continue;
      owner = { name: mentioned, end: endOfTurn(lines, index, mentioned) };
    } else if (word && !isNested && tests.has(finished)) {
      tests.get(finished)!.status = GO_STATUS[word as keyof typeof GO_STATUS];
    } else if (name && !isNested) {
      const own = [...tests.values()];
      results.push(...own.map((test) => ({ ...test, name: fullName(name, test.name) })));
      if (outcome === "FAIL" && own.every(({ status }) => status !== "failed")) {
        results.push({ name, status: "failed", message: stderr || line });
      }
      [tests, speaker, hasPackages] = [new Map(), undefined, true];
    } else if (speaker && !/^(?:FAIL|PASS)$|^=== /.test(line)) speaker.message += `${line}\n`;
  }
  return hasPackages ? results : undefined;
}

function endOfTurn(lines: string[], start: number, name: string): number {
  for (let index = start; index < lines.length; index++) {
    const line = lines[index]!;
    if (line === `=== PAUSE ${name}` || GO_RESULT.exec(line)?.[2] === name) return index;
  }
  return -1;
}

/** With `-json` the same text comes in events, and those of several packages are mixed. */
function plainGoOutput(stdout: string): string {
  const lines = stdout.match(/^\{"Time".*"Action":"output".*\}$/gm);
  if (!lines) return stdout;
  const events = lines.map((line) => JSON.parse(line) as { Package: string; Output: string });
  return [...groupBy(events, (event) => event.Package).values()].flat()
    .map((event) => event.Output).join("");
}

/** Deno's own report leaves out the files that it could not load. */
export function readDenoLoadErrors({ stdout, stderr }: Output): TestResult[] | undefined {
  if (/^error: (?:Type checking|Module not found|The module's source|Syntax)/m.test(stderr)) {
    return [{ name: "deno test", status: "failed", message: stderr }];
  }
  const errors = [...stdout.matchAll(/^(.+) \(uncaught error\)\n(error: .*)/gm)];
  if (errors.length === 0) return undefined;
  return errors.map(([, file = "", message]) => ({ file, name: file, status: "failed", message }));
}

export function readCargo({ stdout, stderr }: Output): TestResult[] | undefined {
  const results: TestResult[] = [];
  let announced: number | undefined;
  // A `cargo test` that a test starts is one level deeper.
  let depth = 0;
  let name: string | undefined;
  // Any output may be tried, and splitting a long one takes four times its size.
  for (const line of /^running \d/m.test(stdout) ? stdout.split("\n") : []) {
    const count = /^running (\d+) tests?$/.exec(line)?.[1];
    if (count && ++depth === 1) announced = (announced ?? 0) + Number(count);
    if (line.startsWith("test result: ") && depth > 0) depth--;
    if (depth !== 1) continue;
    const [, started, rest = line] = /^test (.+?) \.\.\. (.*)$/.exec(line) ?? [];
    name = started ?? name;
    const word = /^(?:ok$|FAILED$|ignored\b)/.exec(rest)?.[0];
    if (!name || !word) continue;
    const status = word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped";
    const said = status === "failed" ? stdout.split(`---- ${name} stdout ----\n`)[1] : undefined;
    const message = said?.split(/^(?:---- |failures:$)/m)[0];
    // A test in a doc comment is named by its line, which any edit above it moves.
    results.push({ name: name.replace(/ \(line \d+\)/, ""), status, message });
    name = undefined;
  }
  const broken = depth > 0 ? name ?? "cargo test" : /could not compile `(.+?)`/.exec(stderr)?.[1];
  const message = stderr.slice(Math.max(0, stderr.search(/^error/m)));
  if (broken) return [...results, { name: broken, status: "failed", message }];
  // With --quiet the tests are only dots.
  return announced === results.length ? results : undefined;
}
