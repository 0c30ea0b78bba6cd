import { join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { absolutePath, host, nativePath } from "../host/mod.ts";
import { typedPath } from "../host/typed_path.ts";
import { foldersOf } from "../store/open/folders.ts";
import { findProject, type Folders } from "../store/plan/location.ts";
import { type Capabilities, type Surface, SURFACES } from "./capabilities.ts";
import type { Context, Operation } from "./operation.ts";

/** What an adapter says of a call. */
interface Call extends Partial<Omit<Context, keyof Folders | keyof Capabilities>> {
  surface: Surface;
  catalog: Context["catalog"];
  /** Without `givenRoot`, the project is looked for from here upward. Default: the working folder. */
  start?: string;
}

export function createContext(
  operation: Pick<Operation, "root">,
  { surface, start, ...given }: Call,
): Context {
  const cwd = absolutePath(given.cwd ?? host.cwd());
  const from = start ?? cwd;
  const searches = (operation.root ?? "nearest") === "nearest";
  const givenRoot = given.givenRoot && typedPath(given.givenRoot);
  const root = givenRoot ? absolutePath(givenRoot, cwd) : (searches && findProject(from)) || from;
  return {
    ...SURFACES[surface],
    actorName: host.env("STEPWELL_ACTOR")?.trim(),
    ...given,
    ...foldersOf(root),
    givenRoot,
    cwd,
    detail: given.detail ?? "diff",
    mayRunCommands: given.mayRunCommands ?? false,
    now: given.now ?? (() => new Date()),
  };
}

/** The project's folder as results name it. */
export function shownRoot({ givenRoot, codeRoot }: Context): string {
  return givenRoot || nativePath(codeRoot);
}

/** A file of the plan as results name it. */
export function shownPath(context: Context, path: string): string {
  const { codeRoot, planRoot } = context;
  return planRoot === codeRoot
    ? shownCodePath(context, path)
    : nativePath(absolutePath(path, planRoot));
}

/** A file among the code as results name it. */
export function shownCodePath({ givenRoot, codeRoot }: Context, path: string): string {
  return nativePath(join(givenRoot || codeRoot, path));
}

/**
 * A path from the input, made absolute. A server's working folder means nothing to its client, so
 * there it starts at the root.
 */
export function givenPath(path: string, { cwd, codeRoot, sharesWorkingFolder }: Context): string {
  return absolutePath(typedPath(path), sharesWorkingFolder ? cwd : codeRoot);
}

export function requireFolder(codeRoot: string): void {
  if (host.stat(codeRoot)?.kind === "folder") return;
  throw new StepwellError("NOT_A_FOLDER", `${nativePath(codeRoot)} is no folder`, {
    hint: "Give --root the folder of your project.",
  });
}

/** How many tokens the largest part of a reply may take, so that there is room for the rest. */
export function replyRoom({ replyLimit = Infinity }: Context): number {
  return replyLimit - 800;
}
