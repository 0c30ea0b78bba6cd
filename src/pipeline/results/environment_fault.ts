/** Tells a run that failed for want of something on the machine from one that the code failed. */
import { stripVTControlCharacters } from "node:util";
import type { Output } from "./test_result.ts";

const MISSING_PACKAGE = [
  /Cannot find (?:module|package) ['"]([^'"]+)['"]/g,
  /Failed to (?:resolve import "|load url )([^"\s]+)/g,
  /(?:Could not find a matching package for|Could not find package|Import) ['"]([^'"]+)['"](?! from)/g,
  /No module named '?([\w.]+)/g,
  /(?:no required module provides package|missing go\.sum entry for module providing package) ([^\s;]+)/g,
  /no matching package named `([^`]+)`/g,
];
/** A relative or absolute path, or one of the aliases that projects give their own folders. */
const OWN_MODULE = /^(?:[./\\#~$]|@\/|[a-z]:[\\/]|file:)/i;
const MISSING_PROGRAM = [
  /^(?:\S*sh|make(?:\[\d+\])?|\S*env): (?:(?:line )?\d+: )?['‘]?([\w.+-]+)['’]?: (?:(?:command )?not found|No such file)/m,
  /^([\w.+-]+): command not found/m,
  /'([\w.+-]+)' is not recognized as an internal or external command/,
  /\bspawn(?:Sync)? ([\w.+-]+) ENOENT/,
  /exec: "([\w.+-]+)": executable file not found/,
];
const OTHER_FAULTS: [RegExp, string][] = [
  [/EADDRINUSE|AddrInUse|address already in use/i, "a port is in use"],
  [/ENOSPC|no space left on device|disk quota exceeded/i, "the disk is full"],
  [/EMFILE|too many open files/i, "too many files are open"],
  [/heap out of memory|ENOMEM|cannot allocate memory|signal: killed/i, "memory has run out"],
  [
    /\b(?:test|hook) timed out (?:in|after) \d|Timeout of \d+ ?ms exceeded|Exceeded timeout of \d|Failed: Timeout/i,
    "a test has timed out",
  ],
  [/EAI_AGAIN|temporary failure in name resolution/i, "the network cannot be reached"],
];
/** TAP and the usual reporters print the names of passing tests, which may quote any error. */
const PASSING_TEST =
  /^\s*(?:ok \d|# Subtest:|[✔✓√]|=== RUN|--- PASS).*|.*(?:\.\.\. ok| PASSED)\b.*/gm;

/**
 * A few words on what the machine lacked, or `undefined` if the code may be the cause.
 *
 * A missing module of the project's own is the usual way in which a new test fails. Python and Go
 * name those like packages, so pass the `paths` of the work's files to tell them apart.
 */
export function environmentFault(
  { stdout, stderr }: Output,
  paths: readonly string[] = [],
): string | undefined {
  const text = stripVTControlCharacters(`${stdout}\n${stderr}`).replace(PASSING_TEST, "");
  const missing = MISSING_PACKAGE.flatMap((pattern) => [...text.matchAll(pattern)])
    .find(([said, name]) => !OWN_MODULE.test(name!) && !isAmong(paths, name!, said));
  if (missing) return `the package "${missing[1]}" is missing`;
  const program = MISSING_PROGRAM.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  if (program) return `the program "${program}" is missing`;
  return OTHER_FAULTS.find(([pattern]) => pattern.test(text))?.[1];
}

function isAmong(paths: readonly string[], name: string, said: string): boolean {
  if (said.startsWith("No module")) {
    // Python names the first part that it misses, so in `a.b` the package `a` is there.
    const isModule = (path: string) => path.endsWith(`/${name}.py`) || path.includes(`/${name}/`);
    return name.includes(".") || paths.some((path) => path.endsWith(".py") && isModule(`/${path}`));
  }
  if (said.includes("module provid")) {
    const folders = paths.filter((path) => /\/.*\.go$/.test(path));
    return folders.some((path) => name.endsWith(`/${path.replace(/\/[^/]*$/, "")}`));
  }
  // `src/loans` is found from a base folder that the project's settings name.
  return name.includes("/") && paths.some((path) => `/${path}`.includes(`/${name}.`));
}
