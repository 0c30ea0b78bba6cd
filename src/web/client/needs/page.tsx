/** The list of what needs a person. Each entry is settled where it stands. */
import { Bell, CircleCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import { NEED_LABELS } from "../../../operations/needs_text.ts";
import type { ShownNeed } from "../../protocol.ts";
import { keyOfNeed, needs } from "../state/needs.ts";
import { projectId } from "../state/route.ts";
import { BarButton, Empty, Paragraph, Problem } from "../ui/controls.tsx";
import { plainText } from "../ui/format.ts";
import { ItemLink } from "../ui/marks.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { useLimit } from "../ui/sheet.tsx";
import { StartButtons } from "../work/starting.tsx";
import { Settling } from "./settling.tsx";

const BATCH = 50;
const FAILURES = ["redTrunk", "deadRunner", "blocked"];

export function NeedsPage() {
  const { data, error } = needs.value;
  const [limit, more] = useLimit(data?.length ?? 0, { first: BATCH, label: "Show more" });
  return (
    <>
      <PageBar>
        <NotifyMe />
        <StartButtons />
      </PageBar>
      <Problem error={error} />
      {data?.length === 0 && (
        <Empty
          icon={CircleCheck}
          title="Nothing needs you"
          text="An agent’s question, work to review and suggested items appear here."
        />
      )}
      {!!data?.length && (
        <div class="scroll">
          <div class="sheet">
            {data.slice(0, limit).map((need) => <Entry key={keyOfNeed(need)} need={need} />)}
            {more}
          </div>
        </div>
      )}
    </>
  );
}

function Entry({ need }: { need: ShownNeed }) {
  const { kind, id, title = "", branch, reason, suggested = [] } = need;
  const label = NEED_LABELS[kind];
  return (
    <section class="box need stack" aria-label={[label, id ?? branch].join(" ").trim()}>
      <h2 class="row">
        <span class={`chip ${FAILURES.includes(kind) ? "bad" : "warn"}`}>{label}</span>
        {id ? <ItemLink id={id} title={title} /> : branch}
      </h2>
      <Paragraph class="as-typed" text={capitalized(plainText(reason))} />
      {suggested.filter((item) => item.id !== id || item.criteria.length > 0 || item.expect)
        .map(({ criteria, expect, ...item }) => (
          <div key={item.id} class="part">
            <div class="row wrap">
              {item.id !== id && <ItemLink {...item} />}
              {expect && expect !== "proven" && <span class="chip warn">Expects only {expect}
              </span>}
            </div>
            <ul class="muted">{criteria.map((text, at) => <li key={at}>{text}</li>)}</ul>
          </div>
        ))}
      <Settling need={need} project={projectId.value!} />
    </section>
  );
}

function NotifyMe() {
  const [permission, setPermission] = useState(globalThis.Notification?.permission);
  if (permission !== "default") return null;
  const ask = async () => setPermission(await Notification.requestPermission());
  return <BarButton look="ghost" icon={Bell} label="Notify me" onClick={ask} />;
}
