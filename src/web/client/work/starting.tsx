/** Starts and stops agents. Each start follows a preview of what would run. */
import { Play, Sparkles } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { CHOICES, type RunInput } from "../../allowed.ts";
import { asFailure, call, run } from "../state/api.ts";
import { board, mayRunCommands } from "../state/data.ts";
import { keepText, keptText } from "../state/kept.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.ts";
import type { Loaded } from "../state/query.ts";
import { hrefOf, projectId, visit } from "../state/route.ts";
import { offerUndo, undoWrites } from "../state/undo.ts";
import { BarButton, Problem, Remark } from "../ui/controls.tsx";
import {
  Field,
  FormDialog,
  InputField,
  keptFields,
  SelectField,
  showDialog,
} from "../ui/dialog.tsx";
import { counted } from "../ui/format.ts";
import { withLiveOutput } from "../ui/live_run.tsx";

/** A preview waits this long for the next key. */
const TYPING_MS = 250;
const ITEMS_SHOWN = 12;

export function StartButtons() {
  if (!mayRunCommands.value) return null;
  return (
    <>
      <BarButton icon={Sparkles} label="Plan a goal" onClick={() => showDialog(<PlanDialog />)} />
      <BarButton look="primary" icon={Play} label="Start a run" onClick={showRunDialog} />
    </>
  );
}

export function showRunDialog(): void {
  showDialog(<RunDialog />);
}

/** It also gives back the items of a runner that has died. */
export async function stopRunners(project: string): Promise<void> {
  const { running } = await call("work stop", {}, { project });
  refresh();
  notify({
    message: running.length > 0 ? "The runner was asked to stop" : "The runner has stopped",
  });
}

function RunDialog() {
  const project = projectId.value!;
  const { chosen, field } = useChoices(project);
  const input: RunInput<"work"> = {
    ...chosen,
    jobs: chosen.jobs ? Number(chosen.jobs) : undefined,
  };
  const { data, error, isCurrent } = usePreview(input, () => run("work", input));
  const start = async () => {
    await run("work", { ...input, dryRun: false });
    refresh();
    visit(hrefOf({ page: "work", project }));
    notify({ message: "The run has started, and goes on if you close this page" });
  };
  return (
    <FormDialog
      title="Start a run"
      kind="wide"
      action="Start"
      isDisabled={!isCurrent || !data?.items.length}
      onSubmit={start}
    >
      <div class="field-row">
        <Choice label="Agent" names={CHOICES.agent} {...field("agent")} />
        <Choice label="Review" names={CHOICES.review} {...field("review")} />
        <InputField label="Land on a branch" {...field("onto")} />
      </div>
      <div class="field-row">
        <InputField label="Items at once" type="number" min={1} {...field("jobs")} />
        <InputField label="Budget, such as 20 or 2M" {...field("budget")} />
        <InputField label="End by, such as 7:00 or 8h" {...field("until")} />
      </div>
      <Refusal error={error} />
      {data && (
        <>
          <Facts facts={data.facts} />
          <section aria-label="Items to take">
            <h3>
              {data.items.length > 0 ? counted(data.items.length, "item") : "Nothing is ready"}
            </h3>
            {data.items.slice(0, ITEMS_SHOWN).map(({ id, title, checks }) => (
              <p key={id} class="row">
                <span class="muted">{id}</span>
                <span class="grow clip">{title}</span>
                <span class={checks.length > 0 ? "muted" : "warn"}>
                  {checks.join(", ") || "No check, so it is parked"}
                </span>
              </p>
            ))}
            {data.items.length > ITEMS_SHOWN && (
              <p class="muted">and {data.items.length - ITEMS_SHOWN} more</p>
            )}
          </section>
          {data.passedOver.slice(0, ITEMS_SHOWN).map(({ id, reason }) => (
            <Remark key={id} text={`${id} is not taken, since ${reason}.`} />
          ))}
        </>
      )}
    </FormDialog>
  );
}

function PlanDialog() {
  const project = projectId.value!;
  const draft = `${project}/goal`;
  const { chosen: { agent }, field } = useChoices(project);
  const [goal, setGoal] = useState(keptFields(draft).goal?.trim());
  const [step, setStep] = useState("");
  const check = step ? [step] : undefined;
  // What is previewed is the same for every goal.
  const { data, error, isCurrent } = usePreview({ agent, check, hasGoal: !!goal }, async () => {
    const preview = goal ? await run("plan", { goal, agent, check }) : undefined;
    return preview?.applied ? undefined : preview;
  });
  const plan = async () => {
    const result = await withLiveOutput(
      "Planning",
      (watcher) => run("plan", { goal, agent, check, dryRun: false }, { project, watcher }),
    );
    if (!result.applied) return;
    refresh();
    visit(hrefOf({ page: "needs", project }));
    offerUndo({
      project,
      message: `Suggested ${counted(result.items.length, "item")}`,
      warnings: result.warnings ?? [],
      takeBack: () => undoWrites([result], project),
    });
  };
  return (
    <FormDialog
      title="Plan a goal"
      kind="wide"
      action="Plan"
      draft={draft}
      isDisabled={!isCurrent || !data}
      onSubmit={plan}
    >
      <Field label="What do you want? An item’s ID splits that item.">
        <textarea
          name="goal"
          rows={5}
          required
          onInput={({ currentTarget }) => setGoal(currentTarget.value.trim())}
        />
      </Field>
      <div class="field-row">
        <Choice label="Agent" names={CHOICES.agent} {...field("agent")} />
        <Choice
          label="Check for every part"
          none="The agent chooses"
          names={board.value.data?.steps[project] ?? []}
          value={step}
          onInput={({ currentTarget }) => setStep(currentTarget.value)}
        />
      </div>
      <Refusal error={error} />
      {data && (
        <Facts
          facts={[
            ["Agent", data.command.join(" ")],
            ["Sandbox", data.sandbox],
            ["Reads", `a copy of your last commit, ${data.commit.slice(0, 7)}`],
            ["Adds", "suggested items, which no agent takes until you accept them"],
          ]}
        />
      )}
      {data?.warnings.map((text) => <Remark key={text} text={text} />)}
    </FormDialog>
  );
}

interface FieldProps {
  value: string;
  onInput(event: { currentTarget: { value: string } }): void;
}

/** The browser remembers them. One that is empty leaves the choice to `.stepwell/work.yaml`. */
function useChoices(project: string) {
  const key = `${project}/run`;
  const [chosen, setChosen] = useState(keptText<Record<string, string | undefined>>(key) ?? {});
  const field = (name: string): FieldProps => ({
    value: chosen[name] ?? "",
    onInput({ currentTarget: { value } }) {
      const next = { ...chosen, [name]: value || undefined };
      setChosen(next);
      keepText(key, next);
    },
  });
  return { chosen, field };
}

/** The last preview stays in sight while the next one loads, but nothing starts from it. */
function usePreview<T>(input: object, load: () => Promise<T>): Loaded<T> & { isCurrent: boolean } {
  const key = JSON.stringify(input);
  const [shown, setShown] = useState<Loaded<T> & { key?: string }>({});
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      const next = await load().then(
        (data) => ({ data }),
        (error) => ({ error: asFailure(error) }),
      );
      if (isWanted) setShown({ ...next, key });
    }, TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return { ...shown, isCurrent: shown.key === key };
}

/** The hint for a missing agent is in the words of flags. */
function Refusal({ error }: Pick<Loaded<unknown>, "error">) {
  return error?.data?.parameter === "agent"
    ? <Remark text="Choose an agent. A command of your own goes into `.stepwell/work.yaml`." />
    : <Problem error={error} />;
}

interface ChoiceProps extends FieldProps {
  label: string;
  names: string[];
  /** What holds if none is chosen. */
  none?: string;
}

function Choice({ names, none = "As in work.yaml", ...field }: ChoiceProps) {
  const options = names.map((name) => [name, name] as const);
  return <SelectField {...field} options={[["", none], ...options]} />;
}

/** The agent's command comes last, since it can fill a small screen. */
function Facts({ facts }: { facts: [label: string, words: string][] }) {
  const { agent = [], others = [] } = Object.groupBy(
    facts,
    ([label]) => label === "Agent" ? "agent" : "others",
  );
  return (
    <dl class="run-facts">
      {[...others, ...agent].map(([label, words]) => (
        <div key={label}>
          <dt class="muted">{label}</dt>
          <dd class={label === "Agent" ? "mono" : undefined}>{words}</dd>
        </div>
      ))}
    </dl>
  );
}
