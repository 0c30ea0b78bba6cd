/** The ways to settle each kind of need. */
import type { ShownNeed } from "../../protocol.ts";
import { acceptSuggestions } from "../item/actions.tsx";
import { Answer, takesAnswer } from "../item/answer.tsx";
import { finishItem } from "../item/finishing.tsx";
import { call } from "../state/api.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.ts";
import { hrefOf } from "../state/route.ts";
import { write } from "../state/writes.ts";
import { Button, Link } from "../ui/controls.tsx";
import { Decisions } from "../work/decisions.tsx";
import { showRunDialog, stopRunners } from "../work/starting.tsx";

interface SettlingProps {
  need: ShownNeed;
  project: string;
}

export function Settling(props: SettlingProps) {
  const { need, project } = props;
  if (!takesAnswer(need)) return <div class="row end wrap">{buttonsFor(props)}</div>;
  const work = hrefOf({ page: "work", project, job: need.id });
  return (
    <Answer {...props}>
      {need.commit && <Link class="button" href={work}>See the work</Link>}
    </Answer>
  );
}

function buttonsFor({ need, project }: SettlingProps) {
  const { kind, id = "", branch, commit, command, see, suggested = [] } = need;
  const byHand = (
    <p class="grow muted">
      In a terminal: <code>{command}</code>
    </p>
  );
  const runAgain = <Button look="primary" onClick={showRunDialog}>Run again…</Button>;
  const review = (
    <Link class="button primary" href={hrefOf({ page: "work", project, job: id, branch })}>
      Review
    </Link>
  );
  switch (kind) {
    case "redTrunk":
      return (
        <>
          <p class="grow muted">
            <code>{see}</code> shows it.
          </p>
          {runAgain}
        </>
      );
    case "deadRunner":
      return (
        <>
          <Button onClick={() => stopRunners(project)}>Clear up</Button>
          {runAgain}
        </>
      );
    case "unlanded":
      return (
        <>
          {byHand}
          <Button onClick={() => write("release", { id })}>Release</Button>
          <Button onClick={() => finishItem({ id, project })}>Finish</Button>
        </>
      );
    case "suggestion": {
      const ids = suggested.map(({ id }) => id);
      return (
        <>
          <Button
            onClick={() =>
              write("remove", { id: ids[0]!, ids: ids.slice(1) }, {
                message: `Declined ${ids.join(", ")}`,
              })}
          >
            Decline
          </Button>
          <Button look="primary" onClick={() => acceptSuggestions(project, ids)}>Accept</Button>
        </>
      );
    }
    default:
      if (need.ids) {
        return <Button look="primary" onClick={() => archive(need.ids!)}>Archive</Button>;
      }
      if (branch) return <>{byHand}{review}</>;
      if (need.state !== "review") return byHand;
      return (
        <>
          <Decisions work={{ id, project, commit }} />
          {review}
        </>
      );
  }
}

async function archive([id, ...ids]: string[]): Promise<void> {
  const { faults } = await call("work approve", { id: id!, ids, dryRun: false });
  refresh();
  notify({
    message: faults.length > 0 ? "Not all were archived" : "Archived the merged items",
    warnings: faults,
  });
}
