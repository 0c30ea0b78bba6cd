/** Reads git's patch as files with numbered lines. */
import { parsePatch } from "diff";

export interface FileChange {
  path: string;
  formerPath?: string;
  /** What its lines do not show, such as that it is new. */
  facts: string[];
  rows: Row[];
  added: number;
  removed: number;
}

export interface Row {
  /** `@` starts a hunk, and `\` is git's remark on the line above. */
  sign: string;
  text: string;
  /** Its number in the old file, and in the new. */
  before?: number;
  after?: number;
}

/** A minified file is one line of any length. */
const LINE_CHARACTERS = 2000;

/** A file's own text cannot pass for a header, since each of its lines starts with a sign. */
export function readPatch(patch: string): FileChange[] {
  const files = new Map<string, FileChange>();
  for (const text of patch.split(/\n(?=diff --git )/).filter(Boolean)) {
    const file = readFile(text.replace(/\n$/, "").split("\n"));
    // A file that becomes a link is deleted and added in one patch.
    const first = files.get(file.path);
    const whole = first &&
      { facts: ["changed kind"], rows: [...first.rows, ...file.rows], removed: first.removed };
    files.set(file.path, { ...file, ...whole });
  }
  return [...files.values()];
}

/** Only the header goes to the library, which refuses the hunk in which a long patch was cut. */
function readFile(lines: string[]): FileChange {
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const header = firstHunk < 0 ? lines : lines.slice(0, firstHunk);
  const { oldFileName, newFileName, isCreate, isDelete, isRename, isBinary, oldMode, newMode } =
    parsePatch(header.join("\n"))[0]!;
  const rows = numbered(lines.slice(header.length));
  const count = (sign: string) => rows.filter((row) => row.sign === sign).length;
  const facts = [
    isCreate && "new",
    isDelete && "deleted",
    isRename && "renamed",
    isBinary && "binary",
    oldMode && newMode && `mode ${oldMode.slice(3)} → ${newMode.slice(3)}`,
  ];
  return {
    path: (isDelete ? oldFileName : newFileName)?.slice("b/".length) ?? "",
    formerPath: isRename ? oldFileName?.slice("a/".length) : undefined,
    facts: facts.flatMap((fact) => fact || []),
    rows,
    added: count("+"),
    removed: count("-"),
  };
}

function numbered(lines: readonly string[]): Row[] {
  let [before, after] = [0, 0];
  return lines.map((line) => {
    const sign = line[0] ?? " ";
    if (sign === "@") {
      [before = 0, after = 0] = /-(\d+)\S* \+(\d+)/.exec(line)?.slice(1).map(Number) ?? [];
    }
    if (sign === "@" || sign === "\\") return { sign, text: shortened(line) };
    return {
      sign,
      text: shortened(line.slice(1)),
      before: sign === "+" ? undefined : before++,
      after: sign === "-" ? undefined : after++,
    };
  });
}

function shortened(line: string): string {
  const rest = line.length - LINE_CHARACTERS;
  return rest > 0 ? `${line.slice(0, LINE_CHARACTERS)} … and ${rest} more` : line;
}
