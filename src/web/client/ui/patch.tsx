const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "muted" };
/** The browser lays out only the stretches that are in sight. */
const STRETCH_LINES = 100;

export function Patch({ diff }: { diff: string }) {
  const lines = diff.split("\n");
  const stretches = Map.groupBy(lines, (_, at) => Math.floor(at / STRETCH_LINES));
  return (
    <pre class="patch" tabIndex={0}>
      {Array.from(stretches, ([number, stretch]) => (
        <span key={number} class="stretch">
          {stretch.map((line, at) => <div key={at} class={KINDS[line[0]!]}>{line || " "}</div>)}
        </span>
      ))}
    </pre>
  );
}
