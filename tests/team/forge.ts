/** Plays a forge that merges pull requests in every usual way. The plan must follow its trunk. */
import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { Project } from "../support/project.ts";
import { Team } from "./support.ts";

const WAYS = ["merge", "squash", "rebase", "queue", "plain"];
const REVIEWS = ["none", "commit", "amend", "reword", "rebase", "update"];
const REQUEST = fc.record({
  commits: fc.integer({ min: 1, max: 2 }),
  isFromFork: fc.constantFrom(false, false, true),
  keepsBranch: fc.constantFrom(false, false, true),
  after: fc.constantFrom("", "", "", "", "revert", "revert", "reapply"),
});
/** How many pull requests are open at once. */
const OPEN = 5;
/** Agents commit side by side, so a date alone must not tell their work apart. */
const SAME_SECOND = "2020-01-01T00:00:00Z";

/** Each item has a line of its own in this file, far from the others'. */
const slots = (count) =>
  Array.from({ length: count }, (_, index) => `slot ${index + 1};\n.\n.\n.\n`).join("");

export class Forge {
  /** `requests` is where it keeps the heads of pull requests, if it does. */
  static async start({ items = 3, files = {}, requests = "pull", ...options } = {}) {
    const forge = new Forge();
    const { team, first } = await Team.start({
      items,
      files: { "all.txt": slots(items), ...files },
      ...options,
    });
    Object.assign(forge, { team, author: first, requests, merger: await team.clone() });
    return forge;
  }

  /** A contributor's clone of a fork, which also knows the team's repository unless told not to. */
  async fork({ hasUpstream = true } = {}) {
    const [bare, clone] = [new Project(), new Project()];
    await bare.git("clone", "--quiet", "--bare", this.team.remote.root, ".");
    await clone.git("clone", "--quiet", bare.root, ".");
    if (hasUpstream) await clone.git("remote", "add", "upstream", this.team.address);
    return clone;
  }

  /** Does item `number` on a branch, calls it done, and opens its pull request. */
  async open(number, { clone = this.author, commits = 1, from = "main" } = {}) {
    const request = { number, clone, branch: `work-${number}`, id: `H${number}` };
    await clone.git("fetch", "--quiet", this.team.address, from);
    await clone.git("switch", "--quiet", "-c", request.branch, "FETCH_HEAD");
    clone.write(`item-${number}.txt`, `item ${number}\n`);
    if (commits > 1) await clone.commit(`Begin item ${number}`);
    clone.replace("all.txt", `slot ${number};`, `slot ${number} is filled;`);
    await clone.git("add", "--all");
    await clone.git("commit", "--quiet", "-m", `Do item ${number}`, `--date=${SAME_SECOND}`);
    assert.equal((await clone.apply("done", { id: request.id })).state, "review");
    await this.push(request);
    return request;
  }

  async push({ clone, branch, number }) {
    await clone.git("push", "--quiet", "--force", "origin", branch);
    if (!this.requests) return;
    const ref = `refs/${this.requests}/${number}/head`;
    await this.team.remote.git("fetch", "--quiet", clone.root, `+${branch}:${ref}`);
  }

  async review(request, kind) {
    if (kind === "none") return;
    const { clone, branch, number } = request;
    await clone.git("switch", "--quiet", branch);
    if (kind === "rebase" || kind === "update") {
      const how = kind === "rebase" ? "--rebase" : "--no-rebase";
      await clone.git("pull", "--quiet", "--no-edit", how, this.team.address, "main");
    }
    clone.write(`item-${number}.txt`, `item ${number}, after review\n`);
    const message = { amend: ["--amend", "--no-edit"], reword: ["--amend", "-m", "Say it better"] };
    await clone.git("commit", "--quiet", "--all", ...message[kind] ?? ["-m", "Address the review"]);
    await this.push(request);
  }

  /** Makes the merge in the merger's clone, and gives what takes it back. It pushes nothing. */
  async prepare({ clone, branch, number }, way) {
    const { merger } = this;
    const before = await merger.git("rev-parse", "HEAD");
    await merger.git("fetch", "--quiet", clone.root, branch);
    if (way === "merge") {
      const message = `Merge pull request #${number} from team/${branch}`;
      await merger.git("merge", "--no-ff", "-m", message, "FETCH_HEAD");
    } else if (way === "rebase") {
      await merger.git("cherry-pick", "--no-merges", "HEAD..FETCH_HEAD");
    } else {
      await merger.git("merge", "--squash", "FETCH_HEAD");
      await merger.git(
        "commit",
        "--quiet",
        "-m",
        `Item ${number}${way === "plain" ? "" : ` (#${number})`}`,
      );
    }
    const after = await merger.git("rev-parse", "HEAD");
    return way === "merge" ? ["-m1", after] : [`${before}..${after}`];
  }

  async merge(request, way, { keepsBranch = false } = {}) {
    const undo = await this.prepare(request, way);
    if (way === "queue") {
      await this.merger.fetch();
      const { items } = await this.merger.call("verify", { since: "origin/main" });
      assert.deepEqual(items.map(({ id }) => id), [request.id], "the queue verifies its item");
    }
    const deletes = !keepsBranch && request.clone === this.author;
    await this.merger.git(
      "push",
      "--quiet",
      "origin",
      "main",
      ...deletes ? [`:${request.branch}`] : [],
    );
    return undo;
  }

  /** Takes commits back with one commit, and gives what takes that back. */
  async revert(commits, message) {
    await this.merger.git("revert", "--no-commit", ...commits);
    await this.merger.git("commit", "--quiet", "-m", message);
    await this.merger.git("push", "--quiet");
    return [await this.merger.git("rev-parse", "HEAD")];
  }

  /** As in CI, it has never seen a commit that the trunk lacks. */
  robot() {
    return this.team.clone("--single-branch");
  }

  /** Syncs in a new clone, and holds the plan to what the trunk has. */
  async check(count, step) {
    const robot = await this.robot();
    const { held, waiting } = await robot.apply("team sync");
    const open = new Set(robot.plan().match(/(?<=^### \[ \] )H\d+/gm));
    for (let number = 1; number <= count; number++) {
      const hasCode = fs.existsSync(robot.path(`item-${number}.txt`));
      assert.equal(!open.has(`H${number}`), hasCode, `H${number} after ${step}`);
    }
    assert.deepEqual([held, waiting.filter(({ doubt }) => doubt)], [[], []], step);
  }
}

/** Any 30 pull requests in a row have each way of merging with each kind of review. */
export async function playForge(seed, count, options = {}) {
  const forge = await Forge.start({ items: count, ...options });
  const fork = await forge.fork();
  const pairs = WAYS.flatMap((way) => REVIEWS.map((review) => ({ way, review })));
  const [order] = await fc.sample(fc.shuffledSubarray(pairs, { minLength: pairs.length }), {
    seed,
    numRuns: 1,
  });
  const plans = (await fc.sample(REQUEST, { seed, numRuns: count, unbiased: true }))
    .map((plan, index) => ({ ...plan, ...order[index % order.length], number: index + 1 }));
  for (let start = 0; start < count; start += OPEN) {
    const batch = plans.slice(start, start + OPEN);
    for (const plan of batch) {
      const clone = plan.isFromFork ? fork : forge.author;
      plan.request = await forge.open(plan.number, { clone, commits: plan.commits });
    }
    const reverts = [];
    for (const plan of batch.toReversed()) {
      await forge.review(plan.request, plan.review);
      const undo = await forge.merge(plan.request, plan.way, plan);
      await forge.check(count, `${plan.review} and ${plan.way} of H${plan.number}`);
      if (plan.after) reverts.push({ ...plan, undo });
    }
    for (const { number, after, undo } of reverts) {
      const message = number % 2 ? `Revert "Item ${number} (#${number})"` : "Calm the build";
      const again = await forge.revert(undo, message);
      await forge.check(count, `the revert of H${number}`);
      if (after !== "reapply") continue;
      await forge.revert(again, "Try that again");
      await forge.check(count, `the return of H${number}`);
    }
  }
  const total = (test) => plans.filter(test).length;
  return {
    fromForks: total(({ isFromFork }) => isFromFork),
    reverted: total(({ after }) => after),
  };
}
