/** Joins a pair of random histories with real git, the real driver or none, and `repair`, and checks the result. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { driverConfig, withAttributes } from "../../src/reconcile/driver_settings.ts";
import { Project, run, STEPWELL, TEST_ENV } from "../support/project.ts";
import { randomPair } from "./histories.ts";

/** Each way is a git command, the branch that it runs on, and the other one. */
export const MERGES = [["merge", "left", "right"], ["merge", "right", "left"]];
export const SQUASHES = [["squash", "left", "right"], ["squash", "right", "left"]];
export const REBASES = [["rebase", "left", "right"], ["rebase", "right", "left"]];

/** Gives how many of the joins renumbered an item, and how many left work for `repair`. */
export async function joinPair(
  seed,
  { ways, hasDriver = true, command = [Deno.execPath(), ...STEPWELL] },
) {
  const pair = randomPair(seed);
  const project = new Project();
  await project.git("init", "--quiet", "--template=");
  await importHistories(project, pair);
  if (hasDriver) project.write(".git/info/attributes", withAttributes());
  const config = Object.entries(driverConfig(command)).flatMap((entry) => ["-c", entry.join("=")]);
  const counts = { renumbered: 0, repaired: 0 };
  for (const [verb, own, other] of ways) {
    try {
      // Without the reflog, one way's repair cannot lean on another's rebase.
      fs.rmSync(project.path(".git/logs"), { recursive: true, force: true });
      fs.rmSync(project.path(".git/SQUASH_MSG"), { force: true });
      await project.git("checkout", "--quiet", "--force", "-B", "joined", own);
      await project.git("clean", "--quiet", "--force", "-d");
      const git = (...args) =>
        run("git", [...config, "-c", "core.editor=true", ...args], { cwd: project.root });
      let outcome = await git(...verb === "squash" ? ["merge", "--squash"] : [verb], other);
      while (outcome.code !== 0) {
        assert.ok(!hasDriver && /CONFLICT/.test(outcome.stdout), outcome.stdout + outcome.stderr);
        assert.deepEqual((await project.apply("repair")).fix.skipped, []);
        outcome = await git(...verb === "squash" ? ["status"] : [verb, "--continue"]);
      }
      // Once a squash is committed no history tells of it, and the driver's reminders must do.
      if (verb === "squash" && hasDriver && await onlyRenumbers(project)) await project.commit();
      const { changes } = await project.apply("repair");
      const files = project.snapshot();
      pair.check(new Map(Object.entries(files)));
      counts.renumbered += Number(/Formerly|Früher/.test(Object.values(files).join()));
      counts.repaired += Number(changes.length > 0);
    } catch (error) {
      throw new Error(`seed ${seed}, git ${verb} ${other} on ${own}: ${error.message}`, {
        cause: error,
      });
    }
  }
  fs.rmSync(project.root, { recursive: true });
  return counts;
}

async function onlyRenumbers(project) {
  const { fix } = await project.call("repair");
  return fix.planned.every(({ code }) => ["MERGE_RENUMBERED", "MERGE_UNFINISHED"].includes(code));
}

async function importHistories({ root }, { base, left, right }) {
  const data = (text) => `data ${new TextEncoder().encode(text).length}\n${text}\n`;
  const commit = (branch, files, index) =>
    `commit refs/heads/${branch}\ncommitter test <test@example.invalid> ${1.7e9 + index} +0000\n` +
    data(`${branch} ${index}`) +
    (branch !== "base" && index === 0 ? "from refs/heads/base\n" : "") +
    Array.from(files, ([path, text]) => `M 644 inline ${path}\n${data(text)}`).join("");
  const stream = Object.entries({ base: [base], left, right })
    .flatMap(([branch, commits]) => commits.map((files, index) => commit(branch, files, index)));
  const options = { args: ["fast-import", "--quiet"], cwd: root, env: TEST_ENV, stdin: "piped" };
  const child = new Deno.Command("git", options).spawn();
  await new Blob(stream).stream().pipeTo(child.stdin);
  assert.ok((await child.status).success);
}
