/** Repositories of other kinds than the usual one. Those that this git cannot make are passed over. */
import assert from "node:assert/strict";
import { run } from "../support/project.ts";
import { Forge, playForge } from "./forge.ts";
import { Team, teamTest, withGitEnv } from "./support.ts";

const { stdout, stderr } = await run("git", ["init", "-h"]);
const hasReftable = (stdout + stderr).includes("ref-format");

teamTest("pull requests land in a SHA-256 repository", async () => {
  await playForge(2, 3, { format: ["--object-format=sha256"] });
});

Deno.test({ name: "pull requests land in a reftable", ignore: !hasReftable }, async () => {
  await playForge(3, 3, { format: ["--ref-format=reftable"] });
});

Deno.test({
  name: "an old branch of a reftable clone writes to the shared plan",
  ignore: !hasReftable,
}, async () => {
  const { team, author } = await Forge.start({ format: ["--ref-format=reftable"] });
  await author.git("push", "--quiet", "origin", "HEAD^:refs/heads/old");
  const clone = await team.clone("--branch=old");
  await clone.add("From an old branch");
  assert.match(await team.file(), /From an old branch/);
  assert.equal(await clone.git("status", "--porcelain"), "");
});

teamTest("a repository of another user is called that", async () => {
  const { first } = await Team.unshared();
  const shared = (await Team.start()).first;
  using _ = withGitEnv({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" });
  const refusal = { code: "FOREIGN_REPOSITORY", message: /--add safe\.directory/ };
  await assert.rejects(first.call("verify", { since: "origin/main" }), refusal);
  await assert.rejects(first.apply("work", { command: "true" }), refusal);
  await assert.rejects(shared.apply("team sync"), refusal);
});
