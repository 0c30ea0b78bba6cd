/** One file of a diff, with the reviewer's comments among its lines. */
import type { Signal } from "@preact/signals";
import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../ui/controls.tsx";
import { isSubmitKey } from "../ui/dialog.tsx";
import { counted, formatCount } from "../ui/format.ts";
import { type Comment, keyOfPlace, type Place, placeOf, placeText } from "./comments.ts";
import type { PaintRequest, Span } from "./paint.ts";
import type { FileChange, Row } from "./patches.ts";

interface FileProps {
  file: FileChange;
  /** Absent if the work takes none. */
  comments?: Signal<Comment[]>;
}

/** So many lines are drawn at first, and with each request for more. */
export const BATCH_LINES = 300;
/** The browser lays out only the stretches that are in sight. */
const STRETCH_LINES = 50;
const ROW_CLASSES: Record<string, string> = { "+": "added", "-": "removed", " ": "" };
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

const painting = new Map<number, (spans: Span[][]) => void>();
let painter: Worker | undefined;
let lastRequest = 0;

export function FileDiff({ file, comments, startsOpen }: FileProps & { startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const [batches, setBatches] = useState(1);
  const rest = file.rows.length - batches * BATCH_LINES;
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="row">
        <span class="grow mono path">{file.formerPath && `${file.formerPath} → `}{file.path}</span>
        <span class="muted">{file.facts.join(", ")}</span>
        <Counts {...file} />
      </summary>
      {isOpen && file.rows.length > 0 && (
        <div class="lines">
          {Array.from(
            { length: batches },
            (_, at) => <Batch key={at} file={file} comments={comments} start={at * BATCH_LINES} />,
          )}
        </div>
      )}
      {isOpen && rest > 0 && (
        <Button look="ghost" onClick={() => setBatches(batches + 1)}>
          Show more of the other {counted(rest, "line")}
        </Button>
      )}
    </details>
  );
}

export function Counts({ added, removed }: Pick<FileChange, "added" | "removed">) {
  return (
    <span class="mono counts">
      <span class="good">+{formatCount(added)}</span>{" "}
      <span class="bad">−{formatCount(removed)}</span>
    </span>
  );
}

/** The arrow keys go from line to line, and on into the next file. */
export function stepThroughLines(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("summary, button.gutter")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (at < 0 || !STEPS[event.key]) return;
  event.preventDefault();
  stops[at + STEPS[event.key]!]?.focus();
}

function Batch({ file, comments, start }: FileProps & { start: number }) {
  const rows = useMemo(() => file.rows.slice(start, start + BATCH_LINES), [file, start]);
  const spans = usePaint({ path: file.path, rows });
  const commented = new Set(comments?.value.map(keyOfPlace));
  // A key in a comment changes no line, so it draws none.
  return useMemo(() => {
    const stretches = Map.groupBy(rows.keys(), (at) => Math.floor(at / STRETCH_LINES));
    const draw = (at: number) => {
      const row = rows[at]!;
      if (!(row.sign in ROW_CLASSES)) return <div key={at} class="hunk">{row.text}</div>;
      const place = placeOf(file, row);
      return (
        <Fragment key={at}>
          <Line row={row} spans={spans?.[at]} place={place} comments={comments} />
          {commented.has(keyOfPlace(place)) && <CommentBox place={place} comments={comments!} />}
        </Fragment>
      );
    };
    return (
      <>
        {Array.from(
          stretches,
          ([number, stretch]) => <div key={number} class="stretch">{stretch.map(draw)}</div>,
        )}
      </>
    );
  }, [rows, spans, comments, [...commented].join()]);
}

function Line(
  { row, spans, place, comments }: Pick<FileProps, "comments"> & {
    row: Row;
    spans?: Span[];
    place: Place;
  },
) {
  const numbers = [<span key="old">{row.before}</span>, <span key="new">{row.after}</span>];
  const comment = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const box = currentTarget.parentElement!.nextElementSibling?.querySelector("textarea");
    if (box) box.focus();
    else comments!.value = [...comments!.value, { ...place, text: "" }];
  };
  return (
    <div class={`line ${ROW_CLASSES[row.sign]}`}>
      {comments
        ? (
          <button
            type="button"
            class="gutter"
            tabIndex={-1}
            aria-label={`Comment on ${placeText(place)}`}
            onClick={comment}
          >
            {numbers}
          </button>
        )
        : <span class="gutter">{numbers}</span>}
      <span class="code">
        {spans?.map(({ text, kind, isChanged }, at) =>
          isChanged
            ? <mark key={at} class={kind}>{text}</mark>
            : kind
            ? <span key={at} class={kind}>{text}</span>
            : text
        ) ?? row.text}
      </span>
    </div>
  );
}

/** It is kept as it is typed, and goes if it is left empty. */
function CommentBox({ place, comments }: { place: Place; comments: Signal<Comment[]> }) {
  const isThis = (other: Place) => keyOfPlace(other) === keyOfPlace(place);
  const text = comments.value.find(isThis)?.text ?? "";
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => void (text || field.current!.focus()), []);
  const leave = (event: KeyboardEvent) => {
    if (event.key !== "Escape" && !isSubmitKey(event)) return;
    event.preventDefault();
    field.current!.parentElement!.previousElementSibling!.querySelector("button")!.focus();
  };
  return (
    <div class="comment">
      <textarea
        ref={field}
        aria-label={`Your comment on ${placeText(place)}`}
        placeholder="What should the agent do here?"
        rows={2}
        value={text}
        onInput={({ currentTarget: { value } }) =>
          comments.value = comments.value.map((one) => isThis(one) ? { ...one, text: value } : one)}
        onKeyDown={leave}
        onBlur={() => comments.value = comments.value.filter(({ text }) => text.trim())}
      />
    </div>
  );
}

/** The lines show at once, and get their colours when the worker has them. */
function usePaint(request: PaintRequest): Span[][] | undefined {
  const [painted, setPainted] = useState<{ rows: readonly Row[]; spans: Span[][] }>();
  useEffect(() => {
    painter ??= new Worker("/assets/paint_worker.js", { type: "module" });
    painter.onmessage = ({ data }) => painting.get(data.id)?.(data.spans);
    const id = ++lastRequest;
    painting.set(id, (spans) => setPainted({ rows: request.rows, spans }));
    painter.postMessage({ id, ...request });
    return () => void painting.delete(id);
  }, [request.rows]);
  return painted?.rows === request.rows ? painted.spans : undefined;
}
