/** A team: a bare repository, and clones whose connection to it a test can break. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { host } from "../../src/host/mod.ts";
import { foldersOf } from "../../src/store/open/folders.ts";
import { readCopy } from "../../src/store/shared/files.ts";
import { CHANGING, intercept } from "../store/faults.ts";
import { isWindows, Project, TEST_ENV } from "../support/project.ts";

/** Gives these variables to every git that an operation starts, until it is disposed of. */
export function withGitEnv(env) {
  const { run } = host;
  host.run = (program, args, options) =>
    run(program, args, { ...options, env: { ...env, ...options?.env } });
  return { [Symbol.dispose]: () => void (host.run = run) };
}

// The environment itself is common to all test files, but each has a host of its own.
withGitEnv(TEST_ENV);

// A slow machine must not pass for a remote that is down, also before a clone has the settings
// below. A test of the time limit itself sets one of less than a second.
const { run: runInTime } = host;
host.run = (program, args, options) =>
  runInTime(
    program,
    args,
    options?.timeoutMs >= 1000 ? { ...options, timeoutMs: 120_000 } : options,
  );

export const BRANCH = "stepwell/plan";

/** Stands between a clone and the remote, and does what the clone's `link` file says. */
const LINK = `#!/bin/sh
service=$1 folder=$(dirname "$0"); shift
echo "$service" >> "$folder/calls"
case "$(cat "$folder/link"):$service" in
  offline:*) echo "no route to the remote" >&2; exit 1 ;;
  silent:*) exec sleep 60 ;;
  denied:receive-pack) echo "Permission to team/project denied to you." >&2; exit 1 ;;
  cut*:receive-pack | lost*:receive-pack) exec git -c core.hooksPath="$folder" receive-pack "$@" ;;
esac
exec git "$service" "$@"
`;
/** Ends the remote's side of a push: `cut` before the branch moves, `lost` just after. */
const HOOK = `#!/bin/sh
folder=$(dirname "$0")
case "$(cat "$folder/link"):$(basename "$0"):$1" in
  cut*:pre-receive:* | lost*:reference-transaction:committed)
    cat > "$folder/attempt"; sed -i.old 's/^[a-z]*-*//' "$folder/link"; kill -9 $PPID ;;
esac
`;

export function teamTest(name, fn) {
  Deno.test({ name, ignore: isWindows, fn });
}

export class Team {
  remote = new Project();
  cloning = [];

  /** A team whose plan has this many items, H1 and so on, and the clone that shared it. */
  static async start({ items = 3, files = {}, init = {}, ...kind } = {}) {
    const { team, first } = await Team.unshared({ items, files, ...kind });
    await first.apply("team init", init);
    // Whether a read fetches must not depend on how long the test has taken so far.
    const settings = '"timeoutSeconds": 120, "maxAgeSeconds": 86400, "remote"';
    first.replace(".stepwell/config.json", '"remote"', settings);
    await first.commit("Share the plan");
    await first.git("push", "--quiet");
    return { team, first };
  }

  /** `format` has options of `git init`, and `urlOf` gives the way to the remote's folder. */
  static async unshared({ items = 3, files = {}, format = [], urlOf } = {}) {
    const team = new Team();
    await team.remote.git("init", "--quiet", "--bare", "-b", "main", ...format);
    team.url = urlOf?.(team.remote.root);
    team.cloning = format.filter((option) => option.startsWith("--ref-format"));
    const first = new Clone();
    await first.git("init", "--quiet", "-b", "main", ...format);
    await first.git("remote", "add", "origin", team.address);
    team.#connect(first, ".git/config");
    const texts = { ...Project.fresh().snapshot(), "code.txt": "code\n", ...files };
    for (const [name, text] of Object.entries(texts)) first.write(name, text);
    for (let number = 1; number <= items; number++) {
      await first.add(`Item ${number}`, { text: `About item ${number}.` });
    }
    await first.commit("Start");
    await first.git("push", "--quiet", "-u", "origin", "main");
    return { team, first };
  }

  async clone(...options) {
    const clone = new Clone();
    await clone.git("clone", "--quiet", ...this.cloning, ...options, this.address, ".");
    return this.#connect(clone, options.includes("--bare") ? "config" : ".git/config");
  }

  get address() {
    return this.url ?? `file://${this.remote.root}`;
  }

  #connect(clone, config) {
    if (this.url) return clone;
    const { wire } = clone;
    wire.write("link", "");
    for (
      const [name, text] of [["run", LINK], ["pre-receive", HOOK], ["reference-transaction", HOOK]]
    ) {
      fs.writeFileSync(wire.path(name), text, { mode: 0o755 });
    }
    const service = (name) => `${name.replace("-", "")} = ${wire.path("run")} ${name}\n`;
    fs.appendFileSync(
      clone.path(config),
      `[remote "origin"]\n${service("upload-pack")}${service("receive-pack")}`,
    );
    return clone;
  }

  file(name = "BACKLOG.md") {
    return this.remote.git("show", `${BRANCH}:${name}`);
  }

  /** Oldest first. */
  async subjects() {
    return (await this.remote.git("log", "--reverse", "--format=%s", BRANCH)).split("\n");
  }

  /** Syncs until all have everything, and checks that they then have the same bytes. */
  async settle(clones) {
    for (const clone of [...clones, ...clones]) {
      clone.link = "";
      await clone.apply("team sync");
    }
    for (const clone of clones) {
      assert.deepEqual(readCopy(clone.folder), readCopy(clones[0].folder));
    }
    assert.equal(clones[0].plan().trim(), await this.file());
    assert.equal(await this.remote.git("rev-list", "--merges", BRANCH), "");
  }
}

export class Clone extends Project {
  wire = new Project();

  /** "", "offline", "silent" or "denied"; or for one push "cut" or "lost", with "-offline" to stay so. */
  set link(state) {
    this.wire.write("link", state);
  }

  get folder() {
    return foldersOf(this.root).planRoot;
  }

  plan(name = "BACKLOG.md") {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  editByHand(from, to) {
    assert.ok(this.plan().includes(from), from);
    fs.writeFileSync(path.join(this.folder, "BACKLOG.md"), this.plan().replace(from, to));
  }

  add(title, input = {}) {
    return this.apply("add", { title, priority: "high", ...input });
  }

  fetch() {
    return this.call("team status", { fetch: true });
  }

  async titles() {
    return (await this.call("backlog")).items.map(({ id, title }) => `${id} ${title}`);
  }

  /** The git services that `action` has asked the remote for. */
  async callsOf(action) {
    this.wire.write("calls", "");
    await action();
    return this.wire.read("calls").split("\n").filter(Boolean);
  }

  /** Runs `action` in a process that dies at its `step`th change or git command. Gives whether it did. */
  async dyingAt(step, action) {
    let count = 0;
    const advance = () => {
      if (++count >= step) throw new Error("killed");
    };
    const { run } = host;
    const running = [];
    host.run = async (...args) => {
      advance();
      running.push(run(...args));
      const result = await running.at(-1);
      advance();
      return result;
    };
    try {
      // The lock is spared, since it would wait for this process to be gone.
      using _files = intercept(CHANGING, ({ path }) => /\/lock(?:\/|$)/.test(path) || advance());
      await action();
    } catch (error) {
      if (count < step) throw error;
    } finally {
      await Promise.allSettled(running);
      host.run = run;
    }
    return count >= step;
  }
}

export function occurrences(text, word) {
  return text.split(word).length - 1;
}
