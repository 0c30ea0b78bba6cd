/**
 * Paths with forward slashes on every system. The tests hold these equal to the `pathe` package,
 * which src/ does not use: from source it adds about 19 ms to a start of 30.
 */

/** `/`, `C:/` or the `//` of a network path. */
const ROOT = /^(?:[A-Za-z]:\/|\/\/(?=[^/])|\/)/;
const UNTIDY = /\\|\/\/|(?:^|\/)\.\.?(?:\/|$)|\/$|^[a-z]:/;

export function isAbsolute(path: string): boolean {
  return /^(?:[A-Za-z]:)?[\\/]/.test(path);
}

/** Joins the parts and resolves `.` and `..`. No slash is left at the end. */
export function join(...parts: string[]): string {
  const given = parts.filter(Boolean);
  const path = given.length > 1 && /[\\/]$/.test(given[0]!)
    ? given[0] + given.slice(1).join("/").replace(/^[\\/]/, "")
    : given.join("/");
  if (!UNTIDY.test(path)) return path || ".";
  const { root, names } = split(path);
  return root + names.join("/") || ".";
}

export function dirname(path: string): string {
  const { root, names } = split(path);
  return root + names.slice(0, -1).join("/") || ".";
}

export function basename(path: string): string {
  return split(path).names.at(-1) ?? "";
}

/** The way from one absolute path to another; to another drive, that path itself. */
export function relative(from: string, to: string): string {
  const [start, end] = [split(from), split(to)];
  if (start.root !== end.root) return join(to);
  let shared = 0;
  while (shared < start.names.length && start.names[shared] === end.names[shared]) shared++;
  return [...start.names.slice(shared).map(() => ".."), ...end.names.slice(shared)].join("/");
}

function split(path: string): { root: string; names: string[] } {
  const slashed = path.replaceAll("\\", "/");
  const root = ROOT.exec(slashed)?.[0].toUpperCase() ?? "";
  const names: string[] = [];
  for (const name of slashed.slice(root.length).split("/")) {
    const canRise = names.length > 0 && names.at(-1) !== "..";
    if (name === ".." && (canRise || root)) names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return { root, names };
}
