/** Commands in a real terminal, and after it has closed. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { CLI, until } from "../runner/support.ts";
import { Project, TEST_ENV } from "../support/project.ts";

const test = (name, fn) => Deno.test(name, { ignore: Deno.build.os !== "linux" }, fn);

function start(project, program, ...args) {
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" };
  return new Deno.Command(program, { args, cwd: project.root, env: TEST_ENV, ...streams }).spawn();
}

test("a text that is typed up to Ctrl-D can still be confirmed", async () => {
  const project = Project.copy();
  const terminal = start(project, "script", "-qec", `${CLI} note M3 -`, "/dev/null");
  const keyboard = terminal.stdin.getWriter();
  await keyboard.write(new TextEncoder().encode("Typed by hand\n\x04y\n"));
  assert.equal((await terminal.output()).code, 0);
  await keyboard.close();
  assert.match(project.read("BACKLOG.md"), /Typed by hand/);
});

test("under nohup, done outlasts its terminal", async () => {
  const [project, desk] = [Project.copy(), new Project()];
  const check = `touch "${desk.path("up")}"; until [ -e "${
    desk.path("go")
  }" ]; do sleep 0.05; done`;
  await project.cli("update", "M3", "--check", check, "-y");
  const line = `exec nohup ${CLI} done M3 --force -y > "${desk.path("out")}" 2>&1`;
  const done = start(project, "sh", "-c", line);
  await done.stdin.close();
  await until(() => fs.existsSync(desk.path("up")));
  done.kill("SIGHUP");
  desk.write("go", "");
  assert.equal((await done.output()).code, 0, desk.read("out"));
  assert.equal((await project.call("show", { id: "M3" })).archive.state, "done");
});
