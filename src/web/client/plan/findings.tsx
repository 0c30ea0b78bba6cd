import { CircleAlert, CircleCheck, TriangleAlert, Wrench } from "lucide-preact";
import { relative } from "pathe";
import { capitalized } from "../../../base/words.ts";
import { project } from "../state/data.ts";
import { useQuery } from "../state/query.ts";
import { write } from "../state/writes.ts";
import { Button, Paragraph, Problem, Sentence } from "../ui/controls.tsx";
import { FormDialog, showDialog } from "../ui/dialog.tsx";
import { counted } from "../ui/format.ts";
import { Patch } from "../ui/patch.tsx";

const LISTED = 100;

export function Findings() {
  const { data, error } = useQuery("validate", {});
  if (!data) return <Problem error={error} />;
  const { findings, warnings } = data;
  const all = [...findings, ...warnings];
  if (all.length === 0) {
    return (
      <p class="row muted">
        <CircleCheck class="good" />The plan’s files are well formed and agree with each other.
      </p>
    );
  }
  const counts = [
    findings.length > 0 && counted(findings.length, "finding"),
    warnings.length > 0 && counted(warnings.length, "warning"),
  ];
  return (
    <section class="box" aria-label="Findings">
      <div class="box-head row">
        <h2 class="grow">{counts.filter(Boolean).join(", ")}</h2>
        <Button onClick={() => showDialog(<Repair />)}>
          <Wrench />Preview a repair
        </Button>
      </div>
      <ul class="rows">
        {all.slice(0, LISTED).map(({ code, file, line, message, hint }, at) => (
          <li key={at} class="row top">
            {at < findings.length ? <CircleAlert class="bad" /> : <TriangleAlert class="warn" />}
            <div class="grow">
              <Paragraph text={capitalized(message)} />
              <Paragraph class="muted" text={hint} />
            </div>
            <code title={code}>{shortPath(file)}{line && `:${line}`}</code>
          </li>
        ))}
        {all.length > LISTED && (
          <li class="muted">
            <Sentence text="`stepwell validate` lists the rest." />
          </li>
        )}
      </ul>
    </section>
  );
}

function Repair() {
  const { data, error } = useQuery("repair", {});
  const { planned = [], skipped = [] } = data?.fix ?? {};
  const apply = () =>
    write("repair", { planId: data?.applied === false ? data.planId : undefined }, {
      message: `Repaired ${counted(planned.length, "problem")}`,
    });
  return (
    <FormDialog
      title="Repair"
      kind="wide"
      action="Apply"
      isDisabled={planned.length === 0}
      onSubmit={apply}
    >
      <Problem error={error} />
      {data && planned.length === 0 && (
        <p>None of these has one obvious remedy, so repair leaves them to you.</p>
      )}
      <ul class="stack tight">
        {planned.map(({ description = "" }, at) => (
          <li key={at} class="row top">
            <Wrench />
            {capitalized(description)}
          </li>
        ))}
        {skipped.map(({ code, reason }, at) => (
          <li key={at} class="muted">
            Left as it is ({code}): <Sentence text={reason ?? ""} />
          </li>
        ))}
      </ul>
      {data?.changes.map(({ file, diff = "" }) => (
        <figure key={file}>
          <figcaption>{shortPath(file)}</figcaption>
          <Patch diff={diff} />
        </figure>
      ))}
    </FormDialog>
  );
}

function shortPath(file: string): string {
  return relative(project.value?.root ?? "/", file);
}
