import { Code, Compass, DraftingCompass, Repeat2 } from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import type { LogResult } from "../../../operations/flow/log.ts";
import type { FlowView } from "../../../operations/flow/view.ts";
import { Phase, usePhases } from "../plan/phase.tsx";
import { hasCode } from "../state/api.ts";
import { useQuery } from "../state/query.ts";
import { Empty, Problem } from "../ui/controls.tsx";
import { formatMoment } from "../ui/format.ts";
import { Meter } from "../ui/marks.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { Box } from "../ui/sheet.tsx";
import { Gates } from "./gates.tsx";

const LOG_ENTRIES = 200;
const ROLES = {
  pm: { name: "PM", Icon: Compass },
  architect: { name: "Architect", Icon: DraftingCompass },
  engineer: { name: "Engineer", Icon: Code },
};
const TASKS: Record<string, string> = {
  SPEC_PENDING: "Writes the spec",
  ARCH_REVIEW: "Reviews the spec",
  SPEC_CHANGES_REQUESTED: "Revises the spec",
  SPEC_APPROVED: "Hands the spec over",
  SPEC_READY: "Builds the milestone",
  AWAITING_REVIEW: "Reviews the delivery",
  CHANGES_REQUESTED: "Makes the requested changes",
  APPROVED: "Commits and advances",
};

export function FlowPage() {
  const { data: flow, error } = useQuery("flow status", {}, "flow");
  const { data: log } = useQuery("flow log", { last: LOG_ENTRIES }, "flow");
  const isAbsent = hasCode(error, "FLOW_NOT_FOUND");
  return (
    <>
      <PageBar note={isAbsent ? undefined : flow?.iteration} />
      {isAbsent
        ? (
          <Empty
            icon={Repeat2}
            title="No flow is running"
            text="A flow lets a PM, an architect and an engineer agent take turns, and stops for you at its gates. Start one with `stepwell flow init`."
          />
        )
        : (
          <div class="scroll">
            <div class="sheet">
              <Problem error={error} />
              {flow && <Gates flow={flow} />}
              {flow && <Turns flow={flow} />}
              {flow && <Rounds flow={flow} />}
              {flow?.plan && <Milestones phase={flow.plan.phase} />}
              {log && log.entries.length > 0 && <Log {...log} />}
            </div>
          </div>
        )}
    </>
  );
}

function Turns({ flow: { status, turn, step = "", agents } }: { flow: FlowView }) {
  const task = { RUNNING: TASKS[step] ?? step, PLANNING: "Plans the milestones" }[status ?? ""];
  return (
    <ul class="tiles" aria-label="Roles">
      {Object.entries(ROLES).filter(([role]) => role !== "architect" || agents === 3).map(
        ([role, { name, Icon }]) => {
          const hasTurn = role === turn && status !== "DONE";
          return (
            <li key={role} class="box tile" aria-current={hasTurn || undefined}>
              <h2 class="row">
                <Icon />
                <span class="grow">{name}</span>
                {hasTurn && <span class="chip good">Has the turn</span>}
              </h2>
              <p class="muted">
                {status === "DONE" ? "Finished" : hasTurn ? task ?? "Waits for you" : "Waits"}
              </p>
            </li>
          );
        },
      )}
    </ul>
  );
}

function Rounds({ flow }: { flow: FlowView }) {
  const { milestone, totalMilestones, status, plan } = flow;
  const tile = (label: string, value: number, cap: number, filled = value) => (
    <li class={`box tile ${cap > 0 && value > cap ? "over" : ""}`}>
      <h2 class="muted">{label}</h2>
      <p class="figure">{value} {cap > 0 && <span class="muted">of {cap}</span>}</p>
      {cap > 0 && <Meter value={filled} max={cap} label={label} />}
    </li>
  );
  return (
    <ul class="tiles" aria-label="Rounds">
      {tile(
        plan?.step ? `Milestone (step ${plan.step})` : "Milestone",
        milestone,
        totalMilestones,
        status === "DONE" ? milestone : milestone - 1,
      )}
      {flow.agents === 3 && tile("Spec rejections", flow.specReviewRound, flow.maxSpecReviewRounds)}
      {tile("Delivery rejections", flow.reviewRound, flow.maxReviewRounds)}
    </ul>
  );
}

/** What the person is asked to approve, and later how far it has come. */
function Milestones({ phase }: { phase: string }) {
  const joined = usePhases().data?.find(({ name }) => name === phase);
  return joined ? <Phase phase={joined} /> : null;
}

function Log({ entries, total }: LogResult) {
  const note = entries.length < total ? `The last ${entries.length} of ${total}` : "Latest first";
  return (
    <Box heading="h2" title="Log" note={note}>
      <ol class="rows log">
        {entries.map(({ at, seq, role, action }, index) => (
          <li key={index}>
            <span class="muted">{seq}</span>
            <strong>{ROLES[role as keyof typeof ROLES]?.name ?? capitalized(role)}</strong>
            <span>{readable(action)}</span>
            <time class="muted" dateTime={at}>{formatMoment(at)}</time>
          </li>
        )).reverse()}
      </ol>
    </Box>
  );
}

/** Spells the states at the start of an action as words, and leaves the reason as it was typed. */
function readable(action: string): string {
  return action.replace(
    /^([A-Z_]*)→([A-Z_]+)/,
    (_, ...states: string[]) =>
      states.slice(0, 2).filter(Boolean).map((state) =>
        capitalized(state.toLowerCase().replaceAll("_", " "))
      ).join(" → "),
  );
}
