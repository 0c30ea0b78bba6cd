/** Requests to the server. Each failure is a `StepwellError`. */
import { StepwellError } from "../../../base/error.ts";
import type { CommandResult } from "../../../operations/catalog/entries.ts";
import { describeChain } from "../../../plan/item/dependencies.ts";
import type { RunCommand, RunInput, WebCommand, WebInput } from "../../allowed.ts";
import type { ErrorReply, Receipt, RunEvent, RunOutline } from "../../protocol.ts";
import { projectId, TOKEN_KEY } from "./route.ts";

export type { WebCommand as Command, WebInput };
export type Result<C extends WebCommand> = CommandResult<C>;

/** Follows a command that runs checks or agents, and can end it. */
export interface Watcher {
  signal: AbortSignal;
  hear(event: RunEvent): void;
}

/** Runs a command that may start the project's checks or agents. */
export async function run<C extends RunCommand>(
  command: C,
  input: RunInput<C>,
  { project = projectId.peek()!, watcher }: { project?: string; watcher?: Watcher } = {},
): Promise<C extends "work" ? RunOutline : CommandResult<C> & Partial<Receipt>> {
  const path = `run/${command.replace(" ", "/")}?project=${encodeURIComponent(project)}`;
  const init = { method: "POST", body: JSON.stringify(input), signal: watcher?.signal };
  try {
    for await (const event of linesOf<RunEvent>(await authorizedFetch(path, init))) {
      if (event.error) throw refusalOf(event.error);
      if (event.result) return event.result as never;
      watcher?.hear(event);
    }
  } catch (error) {
    if (error instanceof StepwellError) throw error;
  }
  if (!watcher?.signal.aborted) throw offline();
  throw new StepwellError("CANCELLED", "it was cancelled", { hint: "You can start it again." });
}

/** Each line of a reply, read as JSON as soon as it is whole. */
export async function* linesOf<T>(response: Response): AsyncGenerator<T> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop()!;
    for (const line of lines) yield JSON.parse(line);
  }
  if (rest) yield JSON.parse(rest);
}

/** Runs an operation, such as `tag add`. */
export function call<C extends WebCommand>(
  command: C,
  input: WebInput<C>,
  { project = projectId.peek(), receipt }: { project?: string; receipt?: string } = {},
): Promise<Result<C> & Partial<Receipt>> {
  const path = `operations/${command.replace(" ", "/")}`;
  return request(path, { project, receipt }, { method: "POST", body: JSON.stringify(input) });
}

export async function request<T>(
  path: string,
  about: Record<string, string | undefined> = {},
  init?: RequestInit,
): Promise<T> {
  const named = Object.entries(about).filter(([, value]) => value) as string[][];
  const query = named.length > 0 ? `?${new URLSearchParams(named)}` : "";
  let reply: T & Partial<ErrorReply>;
  try {
    reply = await (await authorizedFetch(path + query, init)).json();
  } catch {
    throw offline();
  }
  if (reply.error) throw refusalOf(reply.error);
  return reply;
}

function offline(): StepwellError {
  return new StepwellError("OFFLINE", "the server cannot be reached", {
    hint: "Start `stepwell web` again.",
  });
}

/** Items that wait for each other, in the direction of the graph's arrows. */
export function drawnCycle(cycle: readonly string[]): string {
  return describeChain(cycle.toReversed());
}

function refusalOf({ code, message, hint, data }: ErrorReply["error"]): StepwellError {
  if (code !== "DEP_CYCLE" || !data?.cycle) return new StepwellError(code, message, { hint, data });
  const cycle = drawnCycle(data.cycle as string[]);
  return new StepwellError(code, `this link would close a cycle: ${cycle}`, {
    hint:
      "Each item there would have to be finished before the next. Delete one of the links first.",
  });
}

/** The token is read each time: a tab opened by a later start renews it for all. */
export function authorizedFetch(path: string, init?: RequestInit): Promise<Response> {
  const headers = {
    Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}`,
    Prefer: "errors-in-body",
  };
  return fetch(`/api/${path}`, { ...init, headers });
}

export function hasCode(error: unknown, code: string): error is StepwellError {
  return error instanceof StepwellError && error.code === code;
}

export function asFailure(error: unknown): StepwellError {
  if (error instanceof StepwellError) return error;
  return new StepwellError("INTERNAL", String(error), { hint: "Reload the page and try again." });
}
