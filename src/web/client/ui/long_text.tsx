import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "./controls.tsx";
import { formatCount, plainText } from "./format.ts";

/** A browser lays out this much text without a pause that anyone notices. */
const PART_CHARACTERS = 60_000;

interface LongTextProps {
  label: string;
  text: string;
  /** Starts at its end, and stays there as it grows unless the reader has scrolled away. */
  isLog?: boolean;
}

/** A program's output of any length, one part at a time. */
export function LongText({ label, text, isLog }: LongTextProps) {
  const starts = useMemo(() => partStarts(text), [text]);
  const [chosen, choose] = useState<number>();
  const last = starts.length - 1;
  const at = Math.min(chosen ?? (isLog ? last : 0), last);
  const element = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(isLog);
  useLayoutEffect(() => {
    if (isAtEnd.current) element.current!.scrollTop = element.current!.scrollHeight;
  }, [text, at]);
  const turn = (to: number) => {
    isAtEnd.current = to < at;
    element.current!.scrollTop = 0;
    choose(Math.max(0, Math.min(to, last)));
  };
  return (
    <figure>
      <figcaption class="row">
        <span class="grow">{label}</span>
        {last > 0 && (
          <>
            <span>Part {formatCount(at + 1)} of {formatCount(last + 1)}</span>
            <Button onClick={() => turn(at - 1)}>Earlier</Button>
            <Button onClick={() => turn(at + 1)}>Later</Button>
          </>
        )}
      </figcaption>
      <pre
        ref={element}
        class="tall"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
          isAtEnd.current = isLog && scrollHeight - scrollTop - clientHeight < 8}
      >{plainText(text.slice(starts[at], starts[at + 1]))}</pre>
    </figure>
  );
}

/** Parts end at a line's end where there is one. */
function partStarts(text: string): number[] {
  const starts = [0];
  for (let start = 0; text.length - start > PART_CHARACTERS;) {
    const lineEnd = text.slice(start, start + PART_CHARACTERS).lastIndexOf("\n");
    starts.push(start += lineEnd > 0 ? lineEnd + 1 : PART_CHARACTERS);
  }
  return starts;
}
