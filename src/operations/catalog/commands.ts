/** The input and the result of each command, as types, for callers that name it in their code. */
import type { GivenOf } from "../params.ts";
import type { entries as activity } from "./activity.ts";
import type { entries as flow } from "./flow.ts";
import type { entries as git } from "./git.ts";
import type { entries as history } from "./history.ts";
import type { entries as organize } from "./organize.ts";
import type { entries as pipeline } from "./pipeline.ts";
import type { entries as plan } from "./plan.ts";
import type { entries as team } from "./team.ts";
import type { entries as transfer } from "./transfer.ts";
import type { entries as work } from "./work.ts";

type Entry = (
  | typeof activity
  | typeof flow
  | typeof git
  | typeof history
  | typeof organize
  | typeof pipeline
  | typeof plan
  | typeof transfer
  | typeof team
  | typeof work
)[number];

type Operations = {
  [E in Entry as E extends { command: infer C extends string } ? C : never]: Awaited<
    ReturnType<E["load"]>
  >["operation"];
};

export type Command = keyof Operations;

/** What a caller may send to a command. */
export type CommandInput<C extends Command> = GivenOf<Operations[C]["params"]>;

export type CommandResult<C extends Command> = Awaited<ReturnType<Operations[C]["run"]>>;
