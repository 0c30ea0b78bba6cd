/** A patch of any size, file by file. */
import { useMemo, useState } from "preact/hooks";
import type { WorkDiff } from "../../../operations/work/diff.ts";
import { Button, Remark } from "../ui/controls.tsx";
import { counted, formatCount } from "../ui/format.ts";
import { Patch } from "../ui/patch.tsx";

interface FilePatch {
  name: string;
  lines: string[];
  added: number;
  removed: number;
}

/** So many lines are drawn at first, and with each request for more. */
const BATCH_LINES = 600;
const BATCH_FILES = 100;
const LINE_CHARACTERS = 2000;

export function Diff({ files, patch, truncated }: WorkDiff) {
  const patches = useMemo(() => filePatches(patch), [patch]);
  const [limit, setLimit] = useState(BATCH_FILES);
  const sum = (key: "added" | "removed") => patches.reduce((total, file) => total + file[key], 0);
  let room = BATCH_LINES;
  return (
    <section class="box diff" aria-label="Changes">
      <div class="box-head row">
        <h3 class="grow">Changes</h3>
        <span class="muted">{files.length > 0 ? counted(files.length, "file") : "None yet"}</span>
        {files.length > 0 && <Counts added={sum("added")} removed={sum("removed")} />}
      </div>
      {patches.slice(0, limit).map((file) => {
        const startsOpen = room > 0;
        room -= file.lines.length;
        return <FileDiff key={file.name} file={file} startsOpen={startsOpen} />;
      })}
      {patches.length > limit && (
        <Button look="ghost" onClick={() => setLimit(limit + BATCH_FILES)}>
          Show more files
        </Button>
      )}
      {truncated && (
        <Remark text="The diff is too long to show whole. Look at its branch before you decide." />
      )}
    </section>
  );
}

function FileDiff({ file, startsOpen }: { file: FilePatch; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const [limit, setLimit] = useState(BATCH_LINES);
  const rest = file.lines.length - limit;
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="row">
        <span class="grow clip mono">{file.name}</span>
        <Counts {...file} />
      </summary>
      {isOpen && <Patch diff={file.lines.slice(0, limit).map(shortened).join("\n")} />}
      {isOpen && rest > 0 && (
        <Button look="ghost" onClick={() => setLimit(limit + BATCH_LINES * 2)}>
          Show more of the other {counted(rest, "line")}
        </Button>
      )}
    </details>
  );
}

/** A minified file is one line of any length. */
function shortened(line: string): string {
  const rest = line.length - LINE_CHARACTERS;
  return rest > 0
    ? `${line.slice(0, LINE_CHARACTERS)} … and ${counted(rest, "more character")}`
    : line;
}

function Counts({ added, removed }: Pick<FilePatch, "added" | "removed">) {
  return (
    <span class="mono">
      <span class="good">+{formatCount(added)}</span>{" "}
      <span class="bad">−{formatCount(removed)}</span>
    </span>
  );
}

/** A file's own text cannot pass for a header, since each of its lines starts with a sign. */
function filePatches(patch: string): FilePatch[] {
  return `\n${patch}`.split("\ndiff --git ").slice(1).map((text) => {
    const [header = "", ...all] = text.replace(/\n$/, "").split("\n");
    const firstHunk = all.findIndex((line) => line.startsWith("@@"));
    const [about, hunks] = firstHunk < 0
      ? [all, []]
      : [all.slice(0, firstHunk), all.slice(firstHunk)];
    const count = (sign: string) => hunks.filter((line) => line.startsWith(sign)).length;
    return {
      name: /^a\/(.*) b\/\1$/.exec(header)?.[1] ?? header,
      lines: [...about.filter((line) => !/^(?:index|---|\+\+\+) /.test(line)), ...hunks],
      added: count("+"),
      removed: count("-"),
    };
  });
}
