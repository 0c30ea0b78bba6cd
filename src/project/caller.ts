import { StepwellError } from "../base/error.ts";
import { host } from "../host/mod.ts";
import type { Controls } from "../pipeline/run/execute.ts";
import type { CallingAgent } from "../process/calling_agent.ts";
import type { Folders } from "../store/plan/location.ts";

/** Whoever asks something of a project: where it is, and what they allow. */
export interface Caller extends Folders {
  /** Whether the project's commands may be run, as pipeline steps are. */
  mayRunCommands: boolean;
  /** Whether `done` may run the checks that the pipeline declares, even if nothing else may run. */
  mayRunChecks?: boolean;
  /** Set when an agent calls a tool of the `loop` set, and lacks the `plan` set. */
  hasOnlyLoopTools?: boolean;
  /** The name that `STEPWELL_ACTOR` gives the caller. */
  actorName?: string;
  /** What the MCP client calls itself. */
  clientName?: string;
  /** The coding agent that runs this command, if one does. */
  agent?: CallingAgent;
  now(): Date;
  /** Aborts on cancellation; on Ctrl-C too, if the operation is `interruptible`. */
  signal?: AbortSignal;
  /** Tells how a long operation goes. */
  report?(progress: Progress): void;
  /** Hears what the pipeline's commands print. */
  onPrint?(chunk: Uint8Array): void;
}

export interface Progress {
  message: string;
  done?: number;
  total?: number;
  /** A passing state, which a terminal overwrites and a log leaves out. */
  transient?: boolean;
  /** Part of the command's own output, such as a server's address: the CLI puts it on stdout. */
  isOutput?: boolean;
  /** A result that takes the place of the one before, as a live board does. */
  view?: object;
}

export function requireCommands(caller: Pick<Caller, "mayRunCommands">): void {
  if (caller.mayRunCommands) return;
  throw new StepwellError(
    "COMMANDS_DISABLED",
    "this server may not run or define a project's commands",
    {
      hint: "Do it in a terminal, or start the MCP server with `--tools plan,pipeline`.",
    },
  );
}

/** Refuses a caller that may not have commands run. */
export function controlsOf(caller: Caller, input: { jobs?: number } = {}): Controls {
  requireCommands(caller);
  const { signal, onPrint } = caller;
  return { jobs: input.jobs, signal, onPrint, report: caller.report?.bind(caller) };
}

/** An agent that works alone may not lower what an item must show. */
export function isHeldToExpect({ hasOnlyLoopTools }: Caller): boolean {
  return !!hasOnlyLoopTools || isUnderWork();
}

/** The agent of `stepwell plan` has no item, and its `STEPWELL_ITEM` starts with this. */
export const PLANNER_PREFIX = "plan-";

/** A shared plan is the same in its checkout, where it could otherwise claim an item. */
export function refusePlanner(): void {
  if (!host.env("STEPWELL_ITEM")?.startsWith(PLANNER_PREFIX)) return;
  throw new StepwellError("NEEDS_PERSON", "an agent that plans may not change the plan", {
    hint: "Give the items as JSON in your answer.",
  });
}

/** Whether the caller is a program that `stepwell work` has started. */
export function isUnderWork(): boolean {
  return !!host.env("STEPWELL_ITEM");
}
