/** Where a shared plan stands with its remote. */
import { computed } from "@preact/signals";
import { CloudAlert, CloudCheck, CloudOff, CloudUpload, type LucideIcon } from "lucide-preact";
import type { TeamStatus } from "../../../team/status.ts";
import { call, type Result } from "../state/api.ts";
import { cardsByKey, keyOf, openItem, project } from "../state/data.ts";
import { refresh, revisions } from "../state/live.ts";
import { notify } from "../state/notices.ts";
import { loadedFor, polling } from "../state/query.ts";
import { Button, Paragraph, Sentence } from "../ui/controls.tsx";
import { closeDialog, Dialog, showDialog } from "../ui/dialog.tsx";
import { counted, formatMoment } from "../ui/format.ts";
import { LongText } from "../ui/long_text.tsx";

const SEND = "The next change, or “Send now”, sends";

const LOOKS: Record<
  TeamStatus["state"],
  [icon: LucideIcon, tone: string, label: string, advice: string]
> = {
  "in-step": [
    CloudCheck,
    "good",
    "In step",
    "This copy has all that the remote had when it was last asked.",
  ],
  "unsent": [CloudUpload, "warn", "Not sent", `${SEND} what only this clone has.`],
  "offline": [
    CloudOff,
    "warn",
    "Offline",
    `The remote does not answer, so others’ changes may be missing. ${SEND} yours once it does.`,
  ],
  "conflicts": [
    CloudAlert,
    "warn",
    "Conflicts",
    "Two edits of the same lines have clashed, and one was set aside.",
  ],
  "blocked": [CloudAlert, "bad", "Cannot sync", "`stepwell team status` says how to recover."],
  "left": [
    CloudAlert,
    "warn",
    "No longer shared",
    "The plan has moved back into the code. Pull the trunk.",
  ],
};

const shownId = computed(() => project.value?.id);
// A remote that stops answering changes no file of the plan, so no event tells of it.
const causes = [revisions.plan, polling((): unknown => status.peek() && !document.hidden)];
const loaded = loadedFor(shownId, causes, (project) => call("team status", {}, { project }));
const status = computed(() => loaded.value.data?.shared ? loaded.value.data : undefined);

function labelOf({ state, unsent }: TeamStatus): string {
  const waiting = unsent.length > 0 && counted(unsent.length, "unsent change");
  return [state !== "unsent" && LOOKS[state][2], waiting].filter(Boolean).join(", ");
}

export function SharingRow() {
  if (!status.value) return null;
  const [Icon, tone] = LOOKS[status.value.state];
  return (
    <button
      type="button"
      class="nav-row"
      title="The shared plan"
      onClick={() => showDialog(<SharingDetails />)}
    >
      <Icon class={tone} />
      <span class="grow clip">{labelOf(status.value)}</span>
    </button>
  );
}

/** The sidebar may be closed, so trouble also shows above the page. */
export function SharingNotice() {
  if (!status.value || status.value.state === "in-step") return null;
  const [Icon, tone, , advice] = LOOKS[status.value.state];
  return (
    <div class={`notice ${tone}`} role="status">
      <Icon />
      <p class="grow">
        <strong>Shared plan: {labelOf(status.value).toLowerCase()}.</strong>{" "}
        <Sentence text={advice} />
      </p>
      {status.value.conflicts.length > 0 && (
        <Button onClick={() => showDialog(<SharingDetails />)}>Compare</Button>
      )}
      <SendNow />
    </div>
  );
}

function SendNow() {
  if (!status.value?.unsent.length) return null;
  const send = async () => {
    const { sent } = await sync();
    notify({ message: `Sent ${counted(sent.length, "change")}` });
  };
  return <Button onClick={send}>Send now</Button>;
}

function sync(settled?: string[]): Promise<Result<"team sync">> {
  return call("team sync", { settled, dryRun: false }).finally(() => refresh(["plan"]));
}

function Conflict({ id, kept, setAside }: TeamStatus["conflicts"][number]) {
  const name = { id, project: shownId.value! };
  const edit = () => {
    closeDialog();
    openItem(name);
  };
  return (
    <section class="stack tight" aria-label={`Conflict in ${id}`}>
      <h3>Conflict in {id}</h3>
      <div class="pair">
        <LongText label="In the plan" text={kept || "Nothing: the lines are gone."} />
        <LongText label="Set aside" text={setAside || "Nothing: the lines are gone."} />
      </div>
      <div class="row end">
        {cardsByKey.value.has(keyOf(name)) && <Button onClick={edit}>Edit {id}</Button>}
        <Button onClick={() => sync([id])}>Keep what the plan has</Button>
      </div>
    </section>
  );
}

function SharingDetails() {
  if (!status.value) return null;
  const { state, branch, remote, fetchedAt, problem, unsent, conflicts, waiting, renumbered } =
    status.value;
  const lists = {
    "Not sent": unsent,
    "Waiting to land": waiting.map(({ id, title, branch }) => `${id} ${title}, on ${branch}`),
    "Renumbered": renumbered.map(({ from, to }) => `${from} is now ${to}`),
  };
  return (
    <Dialog
      title={`Shared plan: ${labelOf(status.value).toLowerCase()}`}
      kind={conflicts.length > 0 ? "wide" : undefined}
    >
      <div class="dialog-body">
        <Paragraph text={LOOKS[state][3]} />
        <p class="muted">
          It lives on <code>{branch}</code> of <code>{remote}</code>.{" "}
          {fetchedAt && `Last fetched: ${formatMoment(fetchedAt)}.`}
        </p>
        {problem?.message && <pre>{problem.message}</pre>}
        {conflicts.map((conflict) => <Conflict key={conflict.file} {...conflict} />)}
        {Object.entries(lists).filter(([, lines]) => lines.length > 0).map(([heading, lines]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            {lines.map((line, at) => <p key={at}>{line}</p>)}
          </section>
        ))}
        <div class="row end">
          <SendNow />
        </div>
      </div>
    </Dialog>
  );
}
