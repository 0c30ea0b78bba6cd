import { gitAnswer } from "./run.ts";

const MARK = "\x01stepwell\x01";

/** The texts of blobs, named as in `HEAD:./BACKLOG.md`, or `undefined` if git gives no answer. */
export async function readBlobs(
  cwd: string,
  names: readonly string[],
): Promise<(string | undefined)[] | undefined> {
  if (names.length === 0) return [];
  const stdin = names.map((name) => `${name}\n`).join("");
  const stdout = await gitAnswer({ cwd, stdin }, "cat-file", `--batch=${MARK}`);
  if (stdout === undefined) return undefined;
  // Each reply is the mark and the text, or else a line that says "missing".
  const missing = names.map((name) => `${name} missing\n`);
  let position = 0;
  return names.map((_, index) => {
    const start = stdout.indexOf("\n", position) + 1;
    if (!stdout.startsWith(MARK, position)) {
      position = start;
      return undefined;
    }
    position = stdout.indexOf(`\n${MARK}\n`, start) + 1 || stdout.length;
    for (const line of missing.slice(index + 1).reverse()) {
      if (stdout.endsWith(line, position)) position -= line.length;
    }
    return stdout.slice(start, position - 1);
  });
}
