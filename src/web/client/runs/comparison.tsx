import { capitalized } from "../../../base/words.ts";
import type { UnitDiff } from "../../../pipeline/compare/diff.ts";
import { useQuery } from "../state/query.ts";
import { go, route } from "../state/route.ts";
import { Button, Problem } from "../ui/controls.tsx";
import { counted } from "../ui/format.ts";
import { Box } from "../ui/sheet.tsx";
import { Changes, Outcome, timeOf } from "./shared.tsx";

interface Pair {
  runA: string;
  runB: string;
}

const TONES = { added: "good", removed: "bad", changed: "warn", same: "" };

export function Comparison(pair: Pair) {
  const { data, error } = useQuery("pipeline diff", { ...pair, all: true }, "runs");
  if (!data) return <Problem error={error} />;
  const { before, after, units } = data;
  if (before.startedAt > after.startedAt) return <Comparison runA={pair.runB} runB={pair.runA} />;
  const chosen = route.value.unit ?? units.find(({ paths }) => paths)?.name;
  const side = (unit: UnitDiff["before"]) => (
    <td>
      {unit && (
        <span class="row">
          <Outcome status={unit.status} />
          {timeOf(unit)}
        </span>
      )}
    </td>
  );
  return (
    <>
      <table class="box comparison">
        <thead>
          <tr>
            <th>Unit</th>
            <th class="mono">{before.id}</th>
            <th class="mono">{after.id}</th>
            <th>Result</th>
          </tr>
        </thead>
        <tbody>
          {units.map(({ name, change, before, after }) => (
            <tr key={name}>
              <td>
                <Button
                  look="ghost"
                  aria-pressed={name === chosen}
                  onClick={() => go({ unit: name }, { replace: true })}
                >
                  {name}
                </Button>
              </td>
              {side(before)}
              {side(after)}
              <td>
                <span class={change === "same" ? "muted" : `chip ${TONES[change]}`}>
                  {capitalized(change)}
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {chosen && <UnitChanges {...pair} unit={chosen} />}
    </>
  );
}

function UnitChanges(input: Pair & { unit: string }) {
  const { data, error } = useQuery("pipeline snapshot-diff", input, "runs");
  if (!data) return <Problem error={error} />;
  const note = data.total === 0
    ? "The outputs are the same"
    : `Differs at ${counted(data.total, "path")}`;
  return (
    <Box title={data.unit} label={`Changes in ${data.unit}`} note={note}>
      {data.total > 0 && (
        <div class="box-body">
          <Changes changes={data.changes} />
        </div>
      )}
    </Box>
  );
}
