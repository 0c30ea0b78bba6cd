/** Turns a project into text files that can be committed here, and back. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join, normalize } from "pathe";
import { Project, TEST_ENV } from "../../tests/support/project.ts";

/** Stands for the project's folder in the files that hold an absolute path. */
const ROOT = "{root}";
/** Under its own name, a `.gitignore` would keep `.stepwell/local` out of this repository. */
const IGNORE = { real: /\.gitignore$/, packed: /dot-gitignore$/ };
/** Streams of `git fast-export`, which give the same commit IDs when they are imported. */
const HISTORY = { own: "history.txt", remote: "remote.txt" };

/** What belongs to a project, but lies outside its tree. */
export function folderBeside(project: Project, name: "config" | "remote" | "worktrees"): string {
  return `${project.root}-${name}`;
}

/** The environment in which stepwell keeps all that it stores for a project beside it. */
export function envOf(project: Project): Record<string, string> {
  return {
    ...TEST_ENV,
    STEPWELL_CONFIG_DIR: folderBeside(project, "config"),
    STEPWELL_WORKTREES: folderBeside(project, "worktrees"),
  };
}

/** Gives the project an empty `origin`. */
export async function addRemote(project: Project): Promise<void> {
  const remote = folderBeside(project, "remote");
  await project.git("init", "--quiet", "--bare", "-b", "main", remote);
  await project.git("remote", "add", "origin", remote);
}

export function pack(project: Project, target: string): void {
  for (const [part, folder] of partsOf(project)) {
    for (const [name, text] of textsBelow(folder)) {
      if (name.startsWith(".git/")) continue;
      const packed = join(target, part, name.replace(IGNORE.real, "dot-gitignore"));
      write(packed, text.replaceAll(normalize(project.root), ROOT));
    }
  }
  const remote = folderBeside(project, "remote");
  write(join(target, HISTORY.own), git(project.root, ["fast-export", "--all"]));
  if (fs.existsSync(remote)) {
    write(join(target, HISTORY.remote), git(remote, ["fast-export", "--all"]));
  }
}

/** A repository on `main`. If no history was packed, its files are its first commit. */
export async function unpack(source: string): Promise<Project> {
  const project = Project.of();
  for (const [part, folder] of partsOf(project)) {
    for (const [name, text] of textsBelow(join(source, part))) {
      const real = join(folder, name.replace(IGNORE.packed, ".gitignore"));
      write(real, text.replaceAll(ROOT, normalize(project.root)));
    }
  }
  await project.git("init", "--quiet", "-b", "main");
  const [own, remote] = [HISTORY.own, HISTORY.remote].map((name) => join(source, name));
  if (!fs.existsSync(own)) return await project.commit();

  git(project.root, ["fast-import", "--quiet"], fs.readFileSync(own));
  await project.git("reset", "--quiet");
  if (fs.existsSync(remote)) {
    await addRemote(project);
    git(folderBeside(project, "remote"), ["fast-import", "--quiet"], fs.readFileSync(remote));
  }
  return project;
}

function partsOf(project: Project): [string, string][] {
  return Object.entries({
    project: project.root,
    config: folderBeside(project, "config"),
    git: join(project.root, ".git/stepwell"),
  });
}

function git(cwd: string, args: string[], input?: Uint8Array): string {
  const env = { ...Deno.env.toObject(), ...TEST_ENV };
  return execFileSync("git", args, { cwd, env, input, encoding: "utf8" });
}

function textsBelow(folder: string): [string, string][] {
  if (!fs.existsSync(folder)) return [];
  return fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map(normalize)
    .filter((name) => fs.statSync(join(folder, name)).isFile())
    .map((name) => [name, fs.readFileSync(join(folder, name), "utf8")]);
}

function write(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}
