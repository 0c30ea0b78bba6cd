/** The projects that a server can reach: those it was opened for, and those on the user's list. */
import { basename } from "pathe";
import { quote, StepwellError } from "../../base/error.ts";
import { explainError } from "../../host/explain_error.ts";
import { host, nativePath, sha256 } from "../../host/mod.ts";
import { configFolder, type ListedProject, PROJECT_LIST } from "../../store/lists/projects.ts";
import { ALL_PROJECTS, type Project } from "../protocol.ts";

export class Projects {
  readonly #served = new Set<string>();

  /** Makes a folder reachable, and gives its ID. */
  serve(folder: string): Promise<string> {
    const root = host.realPath(folder).replaceAll("\\", "/");
    this.#served.add(root);
    return idOf(root);
  }

  /** The one that was served first comes first. */
  all(): Promise<Project[]> {
    const listed = new Map(readList().projects.map((project) => [project.root, project]));
    const roots = new Set([...this.#served, ...listed.keys()]);
    return Promise.all(Array.from(roots, async (root) => ({
      ...listed.get(root) ?? { root, name: basename(root) || root, status: "active" as const },
      id: await idOf(root),
      isListed: listed.has(root),
      isGone: host.stat(root)?.kind !== "folder" || undefined,
    })));
  }

  /** The project with this ID, or without one the first. */
  async one(id: string | undefined): Promise<Project> {
    const project = (await this.all()).find((project) => project.id === (id ?? project.id));
    if (project) return project;
    throw new StepwellError("NOT_FOUND", `unknown project: ${quote(id)}`, {
      hint: "Run `stepwell projects add` in its folder.",
    });
  }

  /** Like `one`, but it also knows the ID that stands for all. */
  async some(id: string | undefined): Promise<Project[]> {
    if (id !== ALL_PROJECTS) return [await this.one(id)];
    return (await this.all()).filter(({ status }) => status !== "archived");
  }
}

/** Nothing may make a project's folder anew: it was moved, or its drive is not there. */
export function requireFolder(project: Project): Project {
  if (!project.isGone) return project;
  throw new StepwellError("FOLDER_GONE", `the folder ${nativePath(project.root)} is gone`, {
    hint:
      "If it was moved, run `stepwell projects add` in its new place. If it is on another drive, connect that.",
  });
}

/** A broken list must not keep anyone from the project that is served. */
export function readList(): { projects: ListedProject[]; problem?: string } {
  try {
    return { projects: PROJECT_LIST.read(configFolder()) };
  } catch (error) {
    return { projects: [], problem: explainError(error).message };
  }
}

/** It outlasts a restart and a rename, and tells nothing of the path. */
async function idOf(root: string): Promise<string> {
  return (await sha256(root)).slice(0, 10);
}
