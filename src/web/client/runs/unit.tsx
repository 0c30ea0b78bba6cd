import { Download } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import { useQuery } from "../state/query.ts";
import { Button, download, Problem } from "../ui/controls.tsx";
import { plainText } from "../ui/format.ts";
import { LongText } from "../ui/long_text.tsx";
import { Box } from "../ui/sheet.tsx";
import { Changes, Outcome, valueText } from "./shared.tsx";

export function UnitDetail({ run, name }: { run: string; name: string }) {
  const [full, setFull] = useState<true>();
  const { data, error } = useQuery("pipeline show", { run, unit: name, full }, "runs");
  const output = useMemo(() => outputText(data?.output), [data]);
  if (!data) return <Problem error={error} />;
  const { unit, cut } = data;
  const log = data.log || unit?.excerpt;
  const icon = unit && <Outcome status={unit.status} />;
  const note = unit?.ranIn && `From run ${unit.ranIn}`;
  return (
    <Box title={name} label={`Unit ${name}`} icon={icon} note={note}>
      <div class="box-body stack">
        {unit?.reason && (
          <p class={unit.status === "failed" ? "bad" : "muted"}>
            {capitalized(plainText(unit.reason.message))}
          </p>
        )}
        {unit?.assertions?.map(({ name, expr, passed, message, values = [] }, at) => (
          <div key={at} class="row top">
            <Outcome status={passed ? "ok" : "failed"} />
            <div class="grow stack tight">
              <p>
                {name !== expr && name} <code>{expr}</code> <span class="muted">{message}</span>
              </p>
              {values.map(({ path, value }) => (
                <pre key={path}>{path} = {JSON.stringify(value) ?? "(nothing)"}</pre>
              ))}
            </div>
          </div>
        ))}
        {unit?.changes && <Changes changes={unit.changes} />}
        {output && <LongText label={cut ? "Output (shortened)" : "Output"} text={output} />}
        {cut && (
          <Button onClick={() => setFull(true)}>
            Show the whole output
          </Button>
        )}
        {full && (
          <Button
            onClick={() => download(`${name}.txt`, new Blob([output]))}
          >
            <Download />Download the output
          </Button>
        )}
        {log && <LongText label="Log" text={log} isLog />}
      </div>
    </Box>
  );
}

function outputText(output: unknown): string {
  if (output === undefined) return "";
  const printed = (output as { stdout?: unknown } | null)?.stdout;
  return typeof printed === "string" && Object.keys(output!).length === 1
    ? printed
    : valueText(output);
}
