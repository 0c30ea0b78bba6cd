/** Tries a change on a small project with a real test runner, from `start` to `done`. */
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { join } from "pathe";
import { findProgram } from "../../src/process/launch.ts";
import { isWindows, Project, run } from "../support/project.ts";

const CLI = { surface: "cli" };
const VITEST = "vitest@3.2.4";

/**
 * Each case has a name, its edits, and the start of the verdict's line. An edit is a file's new text,
 * `null` to delete it, or pairs of what to replace; `""` stands for the file's end. The last field of
 * a case may replace the `check`, give edits to make `before` the work, or allow more `runs`.
 */
export function corpus(title, { needs, check, files }, cases) {
  const lack = isWindows ? "a POSIX shell" : needs.find((name) => !findProgram(name, "."));
  for (const [name, edits, expected, options] of cases) {
    const reason = lack ? ` (needs ${lack})` : "";
    Deno.test(`${title}: ${name}${reason}`, { ignore: !!lack }, async () => {
      const { before = {}, runs = 3, ...own } = { check, ...options };
      const counter = Project.of({ runs: "" });
      const project = Project.fresh(files);
      edit(project, before);
      const command = `echo >>${counter.path("runs")}; ${own.check}`;
      const { id } = await project.apply("add", { title: "Double", check: [command] }, CLI);
      await project.commit();
      await project.apply("start", { id });
      edit(project, edits);

      const line = await project.apply("done", { id, expect: "altered" }).then(
        ({ verdict, basis }) => `${verdict}: ${basis}`,
        (error) => error.code === "NOT_PROVEN" ? `fails: ${error.message}` : Promise.reject(error),
      );
      assert.equal(line.slice(0, expected.length), expected, line);
      const made = counter.read("runs").length;
      if (line.startsWith("proven")) assert.ok(made <= runs, `${made} runs`);
    });
  }
}

function edit(project, edits) {
  for (const [path, change] of Object.entries(edits)) {
    if (change === null) fs.rmSync(project.path(path));
    else if (typeof change === "string") project.write(path, change);
    else {
      for (let at = 0; at < change.length; at += 2) {
        project.replace(path, change[at] || /$/, change[at + 1]);
      }
    }
  }
}

/** The path of vitest, which is not there if it cannot be installed. Later runs find it again. */
export async function installVitest() {
  const folder = join(os.tmpdir(), `stepwell-test-${VITEST}-${Deno.uid()}`);
  const program = join(folder, "node_modules/.bin/vitest");
  if (!fs.existsSync(program) && !isWindows && findProgram("npm", ".")) {
    // Later releases of vite need a newer Node than stepwell does.
    await run("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", VITEST, "vite@6"]);
  }
  return program;
}
