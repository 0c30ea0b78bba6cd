/** Requests to the server. Each failure is a `StepwellError`. */
import { StepwellError } from "../../../base/error.ts";
import type { CommandResult } from "../../../operations/catalog/entries.ts";
import { describeChain } from "../../../plan/item/dependencies.ts";
import type { WebCommand, WebInput } from "../../allowed.ts";
import type { ErrorReply, Receipt } from "../../protocol.ts";
import { projectId, TOKEN_KEY } from "./route.ts";

export type { WebCommand as Command, WebInput };
export type Result<C extends WebCommand> = CommandResult<C>;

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
    throw new StepwellError("OFFLINE", "the server cannot be reached", {
      hint: "Start `stepwell web` again.",
    });
  }
  if (reply.error) throw refusalOf(reply.error);
  return reply;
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
