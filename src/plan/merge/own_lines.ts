/** Tells the sides' lines apart in a text that git or a person has merged by line. */
import { readItemHeading } from "../item/heading.ts";
import type { Snapshot } from "./plan_merge.ts";
import { otherSide, type Side, type Three } from "./three_way.ts";

/** Where the lines start that only this side had. A line is known by its words and its item. */
export function ownLines(
  text: string,
  { versions, side }: { versions: Three<Snapshot>; side: Side },
): Set<number> {
  const headings = [...versions.base.values()].flatMap((old) => old.match(/^### .*/gm) ?? []);
  const oldIds = new Set(headings.map((heading) => readItemHeading(heading)?.id));
  const keysIn = (snapshot: Snapshot) =>
    new Set([...snapshot.values()].flatMap((one) => [...keyedLines(one, oldIds).values()]));
  const own = keysIn(versions[side]);
  const others = [keysIn(versions.base), keysIn(versions[otherSide(side)])];
  const isOwn = (key: string) => own.has(key) && !others.some((keys) => keys.has(key));
  return new Set([...keyedLines(text, oldIds)].flatMap(([start, key]) => isOwn(key) ? start : []));
}

/** A new item is known by its title, since the other side may have given out its ID too. */
function keyedLines(text: string, oldIds: ReadonlySet<string | undefined>): Map<number, string> {
  let owner = "";
  return new Map(Array.from(text.matchAll(/[^\r\n]+/g), ({ 0: line, index }) => {
    const heading = line[0] === "#" ? readItemHeading(line) : undefined;
    if (heading) owner = oldIds.has(heading.id) ? heading.id : heading.title;
    else if (/^#{1,2} /.test(line)) owner = "";
    return [index, `${owner}\n${line}`];
  }));
}
