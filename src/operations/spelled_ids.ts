/** Lets `h1` stand for H1 in every parameter that takes the IDs of items. */
import { spelledId } from "../plan/format/vocabulary.ts";
import type { Plan } from "../plan/plan.ts";
import type { Params } from "./params.ts";

type Speller = <Input extends object>(params: Params, input: Input) => Promise<Input>;

/** An ID that the plan itself has in small letters stays as it is, so the plan is read for those. */
export function idSpeller(planRoot: string): Speller {
  let reading: Promise<Plan> | undefined;
  return async (params, input) => {
    const mistyped = Object.entries(input).filter(([name, value]) =>
      takesIds(params, name) && [value].flat().some((id) => id && spelledId(id) !== id)
    );
    if (mistyped.length === 0) return input;
    reading ??= import("../store/plan/load.ts")
      .then(({ loadPlan }) => loadPlan(planRoot, { lenient: true }));
    const plan = await reading;
    const spell = (id: string) => plan.knows(id) ? id : spelledId(id);
    const spelled = mistyped.map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map(spell) : spell(value),
    ]);
    return { ...input, ...Object.fromEntries(spelled) };
  };
}

function takesIds(params: Params, name: string): boolean {
  return name !== "planId" && /^IDS?$/.test(params[name]?.placeholder ?? "");
}
