/** A patch of any size, file by file, with the tests apart. */
import type { Signal } from "@preact/signals";
import { ArrowDown, ArrowUp } from "lucide-preact";
import { useMemo, useRef } from "preact/hooks";
import type { WorkDiff } from "../../../operations/work/diff.ts";
import { useCommands } from "../state/page_commands.ts";
import { Remark } from "../ui/controls.tsx";
import { counted } from "../ui/format.ts";
import { Box, useLimit } from "../ui/sheet.tsx";
import type { Comment } from "./comments.ts";
import { BATCH_LINES, Counts, FileDiff, stepThroughLines } from "./file_diff.tsx";
import { type FileChange, readPatch } from "./patches.ts";

const SHOWN_FILES = { first: 100, label: "Show more files", look: "ghost" };

export function Diff({ diff, comments }: { diff: WorkDiff; comments?: Signal<Comment[]> }) {
  const files = useMemo(() => readPatch(diff.patch), [diff.patch]);
  const testPaths = new Set(diff.files.filter(({ isTest }) => isTest).map(({ path }) => path));
  // A test that is moved away from the tests is as good as deleted.
  const { tests, code } = Object.groupBy(
    files,
    ({ path, formerPath = path }) =>
      testPaths.has(path) || testPaths.has(formerPath) ? "tests" : "code",
  );
  const element = useRef<HTMLDivElement>(null);
  const toFile = (step: number) => {
    const heads = [...element.current!.querySelectorAll("summary")];
    const at = heads.findIndex((head) => head.parentElement!.contains(document.activeElement));
    const head = heads[at < 0 ? 0 : at + step];
    head?.parentElement?.scrollIntoView();
    head?.focus();
  };
  useCommands([
    { label: "Next file", icon: ArrowDown, keys: "N", run: () => toFile(1) },
    { label: "Previous file", icon: ArrowUp, keys: "P", run: () => toFile(-1) },
  ]);
  return (
    <div ref={element} class="stack" onKeyDown={stepThroughLines}>
      {diff.truncated && (
        <Remark text="The diff is too long to show whole. Look at its branch before you decide." />
      )}
      {tests && <Files title="Tests" files={tests} comments={comments} />}
      {(code || !tests) && <Files title="Changes" files={code ?? []} comments={comments} />}
    </div>
  );
}

function Files(
  { title, files, comments }: { title: string; files: FileChange[]; comments?: Signal<Comment[]> },
) {
  const [limit, more] = useLimit(files.length, SHOWN_FILES);
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + file[key], 0);
  let room = BATCH_LINES;
  const note = files.length > 0 ? counted(files.length, "file") : "None yet";
  const counts = files.length > 0 && <Counts added={sum("added")} removed={sum("removed")} />;
  return (
    <Box look="diff" title={title} label={title} note={note} end={counts}>
      {files.slice(0, limit).map((file) => {
        const startsOpen = room > 0;
        room -= file.rows.length;
        return <FileDiff key={file.path} {...{ file, comments, startsOpen }} />;
      })}
      {more}
    </Box>
  );
}
