/** Backup and import. */
import { FileUp } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { StepwellError } from "../../../base/error.ts";
import { LIMITS } from "../../../base/limits.ts";
import type { ImportResult } from "../../../operations/transfer/import.ts";
import { asFailure, call, hasCode } from "../state/api.ts";
import { isAllProjects, projectName } from "../state/data.ts";
import { notify } from "../state/notices.ts";
import type { Loaded } from "../state/query.ts";
import { write } from "../state/writes.ts";
import { download, Problem } from "../ui/controls.tsx";
import { Checkbox, FormDialog, SelectField, showDialog } from "../ui/dialog.tsx";
import { counted } from "../ui/format.ts";

const NOTES_UNFOLDED = 5;
const BACKUP_OMITS = "A backup leaves out flows, runs and the history for undo.";

export async function exportPlan(format: "json" | "csv"): Promise<void> {
  const { fileName, mediaType, text, warnings } = await call("export", { format });
  download(fileName, new Blob([text!], { type: mediaType }));
  const omissions = format === "json" ? [BACKUP_OMITS, ...warnings ?? []] : [];
  notify({ message: `Exported ${fileName}`, warnings: omissions });
}

export function importFile(file?: File): void {
  showDialog(<Import key={file} dropped={file} />);
}

/** A file dropped anywhere on the page is offered for import. */
export const fileDropHandlers = {
  onDragOver(event: DragEvent) {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  },
  onDrop(event: DragEvent) {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (!isAllProjects.value) importFile(file);
  },
};

function Import({ dropped }: { dropped: File | undefined }) {
  const [file, setFile] = useState(dropped);
  const [options, setOptions] = useState<{ replace?: boolean; project?: string }>({});
  const [choices, setChoices] = useState<ImportResult["projects"]>();
  const [{ data, error }, setPreview] = useState<Loaded<ImportResult>>({});
  const input = async () => ({ content: await textOf(file!), ...options });
  // It says that the preview's doubts were seen.
  const planId = data?.applied === false && data.isDoubtful ? data.planId : undefined;
  useEffect(() => {
    let isCurrent = true;
    const show = (preview: Loaded<ImportResult>) => {
      if (!isCurrent) return;
      setPreview(preview);
      if (preview.data || !options.project) setChoices(preview.data?.projects);
    };
    if (file) {
      input().then((given) => call("import", { ...given, detail: "summary" }))
        .then((data) => show({ data }), (error) => show({ error: asFailure(error) }));
    }
    return () => isCurrent = false;
  }, [file, options]);

  return (
    <FormDialog
      title={`Import into ${projectName.value}`}
      action="Import"
      isDisabled={!data}
      onSubmit={async () =>
        write("import", { ...await input(), planId }, { message: `Imported ${file!.name}` })}
    >
      <label class="drop-zone">
        <FileUp />
        <strong>{file?.name ?? "Choose a file, or drop it here"}</strong>
        <span class="muted">
          A stepwell backup, a Markdown task list, GitHub issues as JSON, or a file from
          roadmap-skill, Task Master or Beads
        </span>
        <input
          type="file"
          class="unseen"
          onChange={(event) => {
            setPreview({});
            setOptions({});
            setFile(event.currentTarget.files?.[0]);
          }}
        />
      </label>
      {choices && (
        <SelectField
          label="Project"
          options={[
            ["", `All ${choices.length}, each with a tag`],
            ...choices.map(({ id, name }) => [id ?? name ?? "", name ?? id ?? ""] as const),
          ]}
          onChange={(event) => setOptions({ project: event.currentTarget.value || undefined })}
        />
      )}
      <Problem error={error} />
      {(hasCode(error, "BACKUP_CONFLICT") || options.replace) && (
        <Checkbox onChange={(event) => setOptions({ replace: event.currentTarget.checked })}>
          Replace the plan with this backup
        </Checkbox>
      )}
      {data && <ImportPreview {...data} />}
    </FormDialog>
  );
}

function ImportPreview({ source, counts, warnings = [], noteGroups = [] }: ImportResult) {
  const rest = [...warnings];
  const groups = noteGroups.map((group) => ({ ...group, notes: rest.splice(0, group.count) }));
  const parts = [
    counted(counts.open, "open item"),
    `${counts.done} done`,
    counts.dropped > 0 && `${counts.dropped} dropped`,
    counts.tags > 0 && counted(counts.tags, "tag"),
    counts.views > 0 && counted(counts.views, "view"),
    counts.skipped > 0 && `${counts.skipped} skipped`,
  ];
  return (
    <>
      <p>From {source}: {parts.filter(Boolean).join(", ")}.</p>
      {groups.map(({ heading, isLoss, count, notes }) => (
        <details key={heading} open={isLoss && count <= NOTES_UNFOLDED}>
          <summary class={isLoss ? "warn" : undefined}>{heading} ({count})</summary>
          {notes.map((note, at) => <p key={at} class="muted">{note}</p>)}
        </details>
      ))}
      {rest.map((warning) => <p key={warning} class="muted">{warning}</p>)}
    </>
  );
}

async function textOf(file: File): Promise<string> {
  if (file.size > LIMITS.requestBytes) {
    throw new StepwellError("REQUEST_TOO_LARGE", "the file is past the limit of 32 MiB", {
      hint: "Import it with `stepwell import`.",
    });
  }
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new StepwellError("NOT_UTF8", "the file is not UTF-8", {
      hint: "Save it as UTF-8 first.",
    });
  }
}
