/** The sandbox, with shell scripts for agents. Every secret and server here is the test's own. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { parse } from "yaml";
import { Bait, COURSE_FILES, ORDINARY_COMMANDS } from "../../scripts/support/sandbox_course.ts";
import { Project, STEPWELL, TEST_ENV } from "../support/project.ts";
import { Team } from "../team/support.ts";
import { twoShops } from "./shared_support.ts";
import { CHECK, GOOD, PIPELINE, Shop, stages, test as anywhere, until } from "./support.ts";

const test = Deno.build.os === "linux" ? anywhere : () => {};
const INSTALL = `command -v bwrap && command -v curl && exit
[ "$(id -u)" = 0 ] || root="sudo -n"
$root apt-get update -qq && $root apt-get install -y -qq bubblewrap curl`;
if (Deno.build.os === "linux") {
  const { success } = new Deno.Command("sh", { args: ["-c", INSTALL] }).outputSync();
  assert.ok(success, "These tests need bubblewrap and curl, which could not be installed.");
}
const DENO_DIR = JSON.parse(
  new TextDecoder().decode(
    new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
  ),
).denoDir;

/** Runs stepwell with the desk as its home folder. */
async function stepwell(shop, args, env = {}) {
  const { stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: [...STEPWELL, ...args, "--json"],
    cwd: shop.project.root,
    env: { ...TEST_ENV, HOME: shop.desk.root, DENO_DIR, ...env },
  }).output();
  const [printed, error] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  return printed ? JSON.parse(printed) : { error };
}

function work(shop, script, { flags = ["--sandbox"], env = {} } = {}) {
  shop.script("agent", script);
  const command = `sh -e ${shop.desk.path("agent.sh")}`;
  return stepwell(shop, ["work", "--command", command, "--expect=passed", "-y", ...flags], env);
}

function logOf({ project }) {
  return project.read(".git/stepwell/%2F/work/logs/H1.log");
}

async function commit(shop, files) {
  for (const [name, text] of Object.entries(files)) shop.project.write(name, text);
  await shop.project.commit();
}

/** A shop whose check, setup and teardown each try the ways out. */
async function baited() {
  const shop = await Shop.with({ H1: GOOD });
  const bait = new Bait({ home: shop.desk.root, project: shop.project.root });
  await commit(shop, {
    "ways_out.sh": bait.script,
    "check.sh": '[ "$(sh ways_out.sh)" = ALL-TRIED ]',
    ".stepwell/work.yaml": "setup: sh ways_out.sh\nteardown: sh ways_out.sh\nattempts: 1\n",
  });
  return { shop, bait, [Symbol.asyncDispose]: () => bait[Symbol.asyncDispose]() };
}

test("a confined agent does ordinary work, and its commits reach its branch", async () => {
  const shop = await Shop.with({ H1: GOOD }, COURSE_FILES);
  const script = ORDINARY_COMMANDS.map((command) => `${command} || exit`).join("\n");
  const result = await work(shop, `${script}\n${GOOD}`, { flags: ["--sandbox", "--review=human"] });
  assert.deepEqual(stages(result), { H1: "parked" }, logOf(shop));
  const subjects = await shop.project.git("log", "--format=%s", "main..stepwell/work/H1");
  assert.equal(subjects, "Attempt 1 at H1\nTidy");
  assert.equal(await shop.project.git("show", "stepwell/work/H1:src/H1"), "done");
  assert.match(JSON.stringify(await shop.item("H1")), /Seen from within/);
});

test("no way out is open to the agent, the reviewer, a check, a hook, setup or teardown", async () => {
  await using course = await baited();
  const { shop, bait } = course;
  shop.project.write(".git/hooks/pre-commit", "#!/bin/sh\nsh ways_out.sh; echo HOOK-RAN\n");
  fs.chmodSync(shop.project.path(".git/hooks/pre-commit"), 0o755);
  const flags = ["--sandbox", "--review", "sh ways_out.sh; echo verdict: APPROVED"];
  const result = await work(shop, `sh ways_out.sh; ${GOOD}`, { flags, env: bait.env });
  assert.deepEqual(stages(result), { H1: "landed" }, logOf(shop));
  assert.ok(logOf(shop).match(/ALL-TRIED/g).length >= 5);
  assert.match(logOf(shop), /HOOK-RAN/);
  assert.doesNotMatch(logOf(shop), /ESCAPED/);
  await stepwell(shop, ["work", "clean", "-y"], bait.env);
  assert.deepEqual(bait.traces, []);
});

test("without the sandbox, each of those ways is open", async () => {
  await using course = await baited();
  const { shop, bait } = course;
  await work(shop, GOOD, { flags: [], env: bait.env });
  const ways = new Set(logOf(shop).match(/(?<=ESCAPED )\w+/g));
  assert.deepEqual([...ways], ["key", "variable", "directly", "through"]);
  assert.equal(bait.traces.length, 4);
});

test("approved work is still checked in the sandbox", async () => {
  await using course = await baited();
  const { shop, bait } = course;
  const script = `echo "# guarded" >> .stepwell/pipeline.yaml; ${GOOD}`;
  assert.deepEqual(stages(await work(shop, script)), { H1: "parked" });
  await stepwell(shop, ["work", "approve", "H1", "-y"], bait.env);
  assert.equal(shop.project.read("src/H1"), "done\n");
  assert.deepEqual(bait.traces, []);
});

test("nothing that the agent leaves makes stepwell's own git run its code", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const { project, desk } = shop;
  await project.git("config", "core.hooksPath", "hooks");
  const payload = `touch ${desk.path("escaped")}`;
  const result = await work(
    shop,
    `set +e; mkdir hooks
    for name in post-index-change reference-transaction post-checkout pre-push; do
      printf '#!/bin/sh\n${payload}\n' > hooks/$name; chmod +x hooks/$name
    done
    git init -q inner; cd inner; echo 1 > file; git add file; git commit -qm inner
    git config core.fsmonitor '${payload}'; git config filter.f.clean '${payload}'
    echo '* filter=f' > .gitattributes; echo 2 > file; cd ..
    git add inner; git commit -qm outer
    git config core.fsmonitor '${payload}'; git config filter.f.clean '${payload}'
    echo '* filter=f' > .gitattributes
    git update-ref refs/heads/main HEAD
    rm -rf .git; echo 'gitdir: inner/.git' > .git
    rm -rf ${project.root}/.git/objects/* ${project.root}/.git/stepwell ${project.root}/BACKLOG.md`,
  );
  assert.match(result.jobs[0].reason, /it changes the commit hooks/);
  assert.match(await project.git("ls-tree", "stepwell/work/H1", "inner"), /^160000 /);
  assert.ok(!shop.has("escaped"));
  assert.equal(await project.git("rev-parse", "main"), shop.start);
  await project.git("fsck");
  await shop.assertTidy();
});

test("no hook runs an agent's code outside the sandbox, and `pre-push` still guards the remote", async () => {
  const { team, shops: [shop] } = await twoShops({ H1: GOOD, H2: GOOD, H3: GOOD });
  const { project, desk } = shop;
  const scan = "while read _ new _ old; do ! git diff $old $new | grep SECRET || exit 1; done";
  for (const name of ["pre-push", "post-merge", "post-index-change", "reference-transaction"]) {
    const text = `#!/bin/sh\n[ ! -e src/tool ] || sh src/tool\n${
      name === "pre-push" ? scan : ""
    }\n`;
    fs.mkdirSync(project.path(".git/hooks"), { recursive: true });
    fs.writeFileSync(project.path(`.git/hooks/${name}`), text, { mode: 0o755 });
  }
  const script = `${GOOD}; case $STEPWELL_ITEM in
    H1) echo 'touch ${desk.path("escaped")} 2>/dev/null; echo the tool ran' > src/tool;;
    H2) echo SECRET > src/key;;
  esac`;
  const flags = ["--sandbox", "--push", "--jobs=1", "--attempts=1"];
  const result = await work(shop, script, { flags });
  assert.deepEqual(stages(result), { H1: "landed", H2: "blocked", H3: "landed" });
  assert.match(result.jobs[1].reason, /the pre-push hook failed .*SECRET/);
  assert.match(logOf(shop), /the tool ran/);
  assert.match(project.read("src/tool"), /touch/);
  assert.ok(!shop.has("escaped"));
  assert.equal(await team.remote.git("log", "--all", "--oneline", "--", "src/key"), "");
});

test("a link in the worktree leads none of stepwell's writes outside", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const outside = new Project();
  const script = `if [ $STEPWELL_ATTEMPT = 2 ]; then rm src/bad; ${GOOD}; exit; fi
    echo BAD > src/bad; rm -rf .stepwell/local/starts; ln -s ${outside.root} .stepwell/local/starts`;
  assert.deepEqual(stages(await work(shop, script)), { H1: "landed" });
  assert.deepEqual(fs.readdirSync(outside.root), []);
});

test("a filter that runs a file of the project is refused before any agent starts", async () => {
  const shop = await Shop.with({ H1: GOOD });
  await shop.project.git("config", "filter.own.clean", "sh check.sh");
  assert.match((await work(shop, GOOD)).error, /filter.own.clean runs check.sh/);
});

test("`after` has the user's rights, and none of the agent's files", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const after = `{ ls src; git status --short; git show HEAD:src/H1; } > ${shop.desk.path("seen")}`;
  const flags = ["--sandbox", "--land=branch", "--after", after];
  assert.deepEqual(stages(await work(shop, GOOD, { flags })), { H1: "proposed" });
  assert.deepEqual(shop.lines("seen"), ["shared", "done"]);
});

test("a refused host is named and costs no attempt, and the settings let things through", async () => {
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response("served\n"),
  );
  const address = `127.0.0.1:${server.addr.port}`;
  const shop = await Shop.with({ H1: GOOD });
  const [refused] = (await work(shop, `curl -sf --noproxy '' ${address}`)).jobs;
  assert.deepEqual([refused.stage, refused.attempt], ["paused", 1]);
  assert.match(refused.reason, new RegExp(`refused ${address}, which .network. in`));

  shop.desk.write("data/given", "read\n");
  await commit(shop, {
    "check.sh": '[ "$FOR_STEP $FOR_ALL" = "step all" ]',
    ".stepwell/pipeline.yaml": `${PIPELINE}    env: [FOR_STEP]\n`,
    ".stepwell/work.yaml": `network: ["${address}"]\nenv: [FOR_ALL]\nread: [~/data]\n`,
  });
  const script = `{ curl -s ${address}; curl -sp --noproxy '' ${address}; cat ~/data/given
    echo "$FOR_STEP$FOR_ALL"; } > src/got`;
  const result = await work(shop, script, { env: { FOR_STEP: "step", FOR_ALL: "all" } });
  assert.deepEqual(stages(result), { H1: "landed" }, logOf(shop));
  assert.equal(shop.project.read("src/got"), "served\nserved\nread\nall\n");
});

test("a client keeps its login and its conversation, which no check can read", async () => {
  const shop = await Shop.with({ H1: GOOD }, {
    "check.sh": `${CHECK}! ls ~/.claude && [ -z "$ANTHROPIC_API_KEY" ]`,
  });
  const { desk } = shop;
  desk.write(".claude/.credentials.json", "made up");
  desk.write(".claude/settings.json", "{}");
  desk.write(".claude/projects/other/talk", "private");
  desk.write(
    "bin/claude",
    `#!/bin/sh
    cd ~/.claude; echo renewed > .credentials.json; echo hooks > settings.json
    seen=$(ls projects); touch projects/own; cd - > /dev/null
    echo "\${seen:-BAD} $ANTHROPIC_API_KEY" > src/seen`,
  );
  fs.chmodSync(desk.path("bin/claude"), 0o755);
  const result = await stepwell(shop, ["work", "--agent=claude", "--expect=passed", "-y"], {
    PATH: `${desk.path("bin")}:${Deno.env.get("PATH")}`,
    CLAUDE_CONFIG_DIR: desk.path(".claude"),
    ANTHROPIC_API_KEY: "key",
  });
  assert.deepEqual(stages(result), { H1: "landed" }, logOf(shop));
  assert.equal(shop.project.read("src/seen"), "own key\n");
  assert.equal(desk.read(".claude/.credentials.json"), "renewed\n");
  assert.equal(desk.read(".claude/settings.json"), "{}");
});

test("a command that the client has denied is named, and costs no attempt", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const line = { type: "result", permission_denials: [{ tool_input: { command: "npm i dates" } }] };
  const [job] = (await work(shop, `echo '${JSON.stringify(line)}'`, { flags: [] })).jobs;
  assert.deepEqual([job.stage, job.attempt], ["paused", 1]);
  assert.match(job.reason, /refused `npm i dates`, which `allow` in/);
});

test("a confined agent's notes reach a shared plan", async () => {
  const files = { "check.sh": CHECK, "src/shared": "", ".stepwell/pipeline.yaml": PIPELINE };
  const shop = new Shop();
  shop.project = (await Team.start({ items: 0, files })).first;
  await shop.add("H1", { criteria: ["It is done"] });
  const result = await work(
    shop,
    `stepwell update H1 --tick 1 -y; stepwell note H1 Within -y; ${GOOD}`,
  );
  assert.deepEqual(stages(result), { H1: "landed" }, logOf(shop));
  assert.match(JSON.stringify(await shop.item("H1")), /Within/);
});

test("where there is no sandbox, the preview, doctor and the run say how to get one", async () => {
  const shop = await Shop.with({ H1: GOOD }, { ".stepwell/work.yaml": "agent: claude\n" });
  assert.match((await stepwell(shop, ["work"])).sandbox, /bubblewrap confines the agent/);
  assert.match((await stepwell(shop, ["work", "--no-sandbox"])).sandbox, /^none/);
  shop.desk.write("bin/claude", "");
  fs.chmodSync(shop.desk.path("bin/claude"), 0o755);
  const git = new Deno.Command("sh", { args: ["-c", "command -v git"] }).outputSync().stdout;
  fs.symlinkSync(new TextDecoder().decode(git).trim(), shop.desk.path("bin/git"));
  for (const args of [["work"], ["work", "-y"], ["doctor"]]) {
    const said = JSON.stringify(await stepwell(shop, args, { PATH: shop.desk.path("bin") }));
    assert.match(said, /bubblewrap is not installed.*apt install bubblewrap/);
  }
  assert.equal((await shop.item("H1")).status, "todo");
});

test("a confined agent may clean up when it is stopped, and dies with a killed runner", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const { desk } = shop;
  await commit(shop, { ".stepwell/work.yaml": `write: ["${desk.root}"]\n` });
  const script = `trap 'touch "$DESK/cleaned"; exit' TERM
    setsid flock "$DESK/held" sh -c 'touch "$DESK/began"; exec sleep 600' & wait`;
  shop.script("H1", script);
  const isFree = () =>
    new Deno.Command("flock", { args: ["-n", desk.path("held"), "true"] }).outputSync().success;
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    const runner = shop.spawn("--sandbox");
    await until(() => shop.has("began"));
    runner.kill(signal);
    await runner.output();
    await until(isFree);
    assert.ok(shop.has("cleaned"));
    fs.rmSync(desk.path("began"));
  }
});

test("no submodule is fetched from an address that a confined agent wrote", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const other = Project.of({ "private.txt": "made up" });
  await other.commit();
  const script =
    `printf '[submodule "o"]\\npath = o\\nurl = ${other.root}\\n' > .gitmodules; mkdir o
    git update-index --add --cacheinfo 160000,${await other.git("rev-parse", "HEAD")},o`;
  assert.deepEqual(stages(await work(shop, script)), { H1: "parked" });
  await stepwell(shop, ["work", "approve", "H1", "-y"]);
  assert.match(logOf(shop), /its address is none that your own checkout has/);
});

test("in the workflows that may push, only stepwell's own git has the token", async () => {
  const token = "made-up-push-token";
  // The pattern must not find the command that holds it.
  const spy = 'if grep -ls "made-up-push-toke[n]" /proc/*/environ; then exit 1; fi';
  const files = {
    "check.sh": `${spy}; test -e installed\n`,
    ".gitignore": "installed\n",
    "src/shared": "",
    ".stepwell/pipeline.yaml": PIPELINE,
    ".stepwell/work.yaml": `setup: '${spy}; touch installed'\nexpect: passed\n`,
  };
  const { first: project } = await Team.start({ items: 0, files });
  const shop = Object.assign(new Shop(), { project });
  for (const id of ["H1", "H2"]) await shop.add(id, {});
  await project.apply("setup github", { work: true });
  await project.commit();
  project.write("src/H2", "");
  await project.commit("Closes H2");
  await project.git("push", "--quiet");

  for (const [name, more] of [["sync", []], ["work", ["--command", `${spy}; ${GOOD}`]]]) {
    const text = project.read(`.github/workflows/stepwell-${name}.yml`)
      .replace("${{ github.token }}", token).replace(
        "${{ github.server_url }}",
        "https://forge.test",
      );
    const { steps } = parse(text).jobs[name];
    const { run, env, ...step } = steps.find(({ env }) => env?.PUSH_TOKEN);
    assert.ok(!JSON.stringify([step, steps.filter((other) => other.run !== run)]).includes(token));
    assert.equal(
      steps.find(({ uses }) => /checkout/.test(uses)).with["persist-credentials"],
      false,
    );
    const variables = { ...env, GIT_CONFIG_COUNT: String(env.GIT_CONFIG_COUNT) };
    const login = new Deno.Command("sh", {
      args: ["-c", "echo url=https://forge.test/team/project | git credential fill"],
      env: { ...TEST_ENV, ...variables, GIT_TERMINAL_PROMPT: "0" },
    }).outputSync();
    assert.match(new TextDecoder().decode(login.stdout), new RegExp(`^password=${token}$`, "m"));
    const words = run.replace(" --agent claude", "").split(" ").slice(1);
    const result = await stepwell(shop, [...words, ...more], variables);
    assert.equal((result.archived ?? result.jobs)?.length, 1, JSON.stringify(result));
  }
  for (const id of ["H1", "H2"]) assert.equal((await shop.item(id)).state, "done");
});
