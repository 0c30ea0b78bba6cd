/** The parts of a page that reads like a document. */
import type { ComponentChild, ComponentChildren, RenderableProps } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./controls.tsx";

interface BoxProps {
  title: string;
  /** Its name for a screen reader. */
  label?: string;
  /** `h2` where the sheet has no headline above it. */
  heading?: "h2" | "h3";
  icon?: ComponentChild;
  /** These two stand at the end of the head. */
  note?: ComponentChild;
  end?: ComponentChild;
  look?: string;
  children: ComponentChildren;
}

/** A part of a sheet that has a headline of its own. */
export function Box(props: BoxProps) {
  const { title, label, heading: Heading = "h3", icon, note, end, look = "", children } = props;
  return (
    <section class={`box ${look}`} aria-label={label}>
      <div class="box-head row">
        {icon}
        <Heading class="grow">{title}</Heading>
        <span class="muted">{note}</span>
        {end}
      </div>
      {children}
    </section>
  );
}

/** One entry of a `dl`. */
export function Property({ label, children }: RenderableProps<{ label: string }>) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** How much of a long list to draw, and the button that asks for more. */
export function useLimit(
  total: number,
  { first, factor, label, look }: { first: number; factor?: number; label: string; look?: string },
): [limit: number, more: ComponentChild] {
  const [limit, setLimit] = useState(first);
  const grow = () => setLimit(factor ? limit * factor : limit + first);
  const more = total > limit && <Button look={look} onClick={grow}>{label}</Button>;
  return [limit, more];
}
