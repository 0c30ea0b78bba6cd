/** Calling work done, by the rules of `stepwell done`. */
import { useRef, useState } from "preact/hooks";
import { StepwellError } from "../../../base/error.ts";
import type { CriterionView, ItemView } from "../../../plan/query/item_view.ts";
import type { Damage } from "../../protocol.ts";
import { hasCode, request, type Watcher } from "../state/api.ts";
import {
  cardsByKey,
  type ItemName,
  jobsOf,
  keyOf,
  mayRunCommands,
  showItem,
} from "../state/data.ts";
import { attempt, notifyOfChange } from "../state/notices.ts";
import { hrefOf } from "../state/route.ts";
import { write } from "../state/writes.ts";
import { Link, Problem } from "../ui/controls.tsx";
import { closeDialog, FormDialog, InputField, showDialog } from "../ui/dialog.tsx";
import { withLiveOutput } from "../ui/live_run.tsx";
import { CriterionBox, numberIn, setCriterion } from "./criteria.tsx";
import { otherItem } from "./drafts.ts";

/** The reason to finish without a passing check. */
type Waiver = { unverified?: string };

type LastLook = () => Promise<ItemView | undefined>;

/** What a person says of the things that are still open. */
interface Verdict {
  met: readonly CriterionView[];
  force: boolean;
}

export async function finishItem(name: ItemName): Promise<void> {
  const { id, project } = name;
  const lastLook = retirementCheck(name);
  const job = (await jobsOf(project)).find((job) => job.id === id);
  if (job?.stage !== "parked" && job?.stage !== "waiting") {
    return await finishByRules(name, lastLook);
  }
  showDialog(
    <FormDialog
      title={`The work on ${id} has not landed`}
      action="Finish without it"
      isDestructive
      onSubmit={() => finishByRules(name, lastLook)}
    >
      <p>
        An agent’s work waits on the branch <code>{job.branch}</code>. If you finish {id}{" "}
        here, it is archived and that work stays where it is.
      </p>
      <p onClick={closeDialog}>
        <Link class="button" href={hrefOf({ page: "work", project, job: id })}>
          See it on the Work page
        </Link>
      </p>
    </FormDialog>,
  );
}

async function finishByRules(name: ItemName, lastLook: LastLook): Promise<void> {
  const { id, project } = name;
  const save = ({ met, force }: Verdict) =>
    finish(async (waiver) => {
      const item = await lastLook();
      const tick = item && met.map((criterion) => numberIn(item, criterion));
      const done = (watcher?: Watcher) =>
        write("done", { id, tick, force, ...waiver }, {
          project,
          message: `Moved ${id} to Done`,
          watcher,
        });
      const runsChecks = mayRunCommands.peek() && !waiver.unverified &&
        cardsByKey.peek().get(keyOf(name))?.hasCheck;
      const { landing } = await (runsChecks ? withLiveOutput(`Checking ${id}`, done) : done());
      if (!landing) return;
      notifyOfChange({
        message: `${id} is in Review until its code has landed`,
        warnings: [`\`stepwell team sync\` archives it once ${landing.branch} is on the trunk.`],
      });
    });
  try {
    await save({ met: [], force: false });
  } catch (error) {
    const item = hasCode(error, "NOT_FINISHED") && await lastLook();
    if (!item) throw error;
    showDialog(<Unfinished item={item} project={project} save={save} />);
  }
}

function Unfinished(
  { item, project, save }: {
    item: ItemView;
    project: string;
    save(verdict: Verdict): Promise<void>;
  },
) {
  const [met, setMet] = useState<readonly CriterionView[]>([]);
  const unmet = item.criteria.filter(({ done }) => !done);
  const awaited = [...new Set([...item.dependsOn, ...item.children ?? []])]
    .flatMap((id) => cardsByKey.value.get(keyOf({ id, project })) ?? [])
    .filter(({ column }) => column !== "done");
  const force = met.length < unmet.length || awaited.length > 0;
  // A tick is written at once, so that it outlasts this dialog and the next.
  const ticking = useRef(Promise.resolve());
  const toggle = (criterion: CriterionView) => {
    const isMet = !met.includes(criterion);
    setMet(isMet ? [...met, criterion] : met.filter((other) => other !== criterion));
    const tick = () => setCriterion({ id: item.id, project }, criterion, isMet);
    ticking.current = ticking.current.then(() => attempt(tick));
  };
  return (
    <FormDialog
      title={`${item.id} is not finished yet`}
      action={force ? "Finish anyway" : "Finish"}
      isDestructive={force}
      onSubmit={() => ticking.current.then(() => save({ met, force }))}
    >
      {unmet.length > 0 && (
        <div class="stack tight criteria">
          <p class="muted">Tick the criteria that are met.</p>
          {unmet.map((criterion) => (
            <CriterionBox
              key={criterion.number}
              text={criterion.text}
              checked={met.includes(criterion)}
              onChange={() => toggle(criterion)}
            />
          ))}
        </div>
      )}
      {awaited.map(({ id, title }) => <p key={id}>It waits for {id}, {title}.</p>)}
      {force && <p class="muted">If you finish it anyway, the archive records what was open.</p>}
    </FormDialog>
  );
}

/** Makes a write that calls work done. If a check has not passed, it asks for a reason. */
export async function finish(save: (proof: Waiver) => Promise<unknown>): Promise<void> {
  try {
    await save({});
  } catch (error) {
    if (!hasCode(error, "NOT_PROVEN")) throw error;
    showDialog(
      <FormDialog title="Not proven yet" action="Finish unverified" onSubmit={save}>
        <Problem error={error} />
        <InputField
          label="Reason, which the archive keeps"
          name="unverified"
          required
          pattern=".*\S.*"
        />
      </FormDialog>,
    );
  }
}

/** Gives a last look before an item leaves the board: a dialog may have been open for long. */
export function retirementCheck(name: ItemName): LastLook {
  const seen = cardsByKey.peek().get(keyOf(name));
  return async () => {
    const { project, id } = name;
    const [{ item }, damage] = await Promise.all([
      showItem(name),
      request<Damage[]>("damage", { project }),
    ]);
    if (item && seen && item.title !== seen.title && !(seen.text && item.text === seen.text)) {
      throw otherItem(item);
    }
    const stray = damage.find(({ within }) => within === id);
    if (!stray) return item;
    throw new StepwellError(
      "HOLDS_OTHER_ITEM",
      `${id} would take another item’s text into the archive`,
      {
        hint: `Mend line ${stray.line} of ${stray.file} first: ${stray.message}.`,
      },
    );
  };
}
