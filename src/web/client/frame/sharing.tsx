/** Where a shared plan stands with its remote. */
import { computed, effect, signal } from "@preact/signals";
import { CloudAlert, CloudCheck, CloudOff, CloudUpload, type LucideIcon } from "lucide-preact";
import type { TeamStatus } from "../../../team/status.ts";
import { call, type Result } from "../state/api.ts";
import { project } from "../state/data.ts";
import { revisions } from "../state/live.ts";
import { keepPolled, type Loaded } from "../state/query.ts";
import { Paragraph, Sentence } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { counted, formatMoment } from "../ui/format.ts";

const SEND = "The next change, or `stepwell team sync`, sends";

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
    "Edits from here clashed with others’. `stepwell team status` names the files that keep them.",
  ],
  "blocked": [CloudAlert, "bad", "Cannot sync", "`stepwell team status` says how to recover."],
  "left": [
    CloudAlert,
    "warn",
    "No longer shared",
    "The plan has moved back into the code. Pull the trunk.",
  ],
};

const loaded = signal<Loaded<Result<"team status">>>({});
const status = computed(() => loaded.value.data?.shared ? loaded.value.data : undefined);
const shownId = computed(() => project.value?.id);

effect(() => {
  const project = shownId.value;
  loaded.value = {};
  if (!project) return undefined;
  const load = () => call("team status", {}, { project });
  // A remote that stops answering changes no file of the plan, so no event tells of it.
  return keepPolled(loaded, { causes: [revisions.plan], isWanted: () => status.peek() }, load);
});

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
      <p>
        <strong>Shared plan: {labelOf(status.value).toLowerCase()}.</strong>{" "}
        <Sentence text={advice} />
      </p>
    </div>
  );
}

function SharingDetails() {
  if (!status.value) return null;
  const { state, branch, remote, fetchedAt, problem, unsent, conflicts, waiting, renumbered } =
    status.value;
  const lists = {
    "Not sent": unsent,
    "Conflicts": conflicts.map(({ id, file }) => `${id}: ${file}`),
    "Waiting to land": waiting.map(({ id, title, branch }) => `${id} ${title}, on ${branch}`),
    "Renumbered": renumbered.map(({ from, to }) => `${from} is now ${to}`),
  };
  return (
    <Dialog title={`Shared plan: ${labelOf(status.value).toLowerCase()}`}>
      <div class="dialog-body">
        <Paragraph text={LOOKS[state][3]} />
        <p class="muted">
          It lives on <code>{branch}</code> of <code>{remote}</code>.{" "}
          {fetchedAt && `Last fetched: ${formatMoment(fetchedAt)}.`}
        </p>
        {problem?.message && <pre>{problem.message}</pre>}
        {Object.entries(lists).filter(([, lines]) => lines.length > 0).map(([heading, lines]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            {lines.map((line, at) => <p key={at}>{line}</p>)}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
