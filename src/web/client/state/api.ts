/** Requests to the server. Each failure is a `StepwellError`. */
import { StepwellError } from "../../../base/error.ts";
import type { CommandResult } from "../../../operations/catalog/commands.ts";
import type { WebCommand, WebInput } from "../../allowed.ts";
import type { ErrorReply } from "../../protocol.ts";
import { projectId, TOKEN_KEY } from "./route.ts";

export type { WebCommand as Command, WebInput };
export type Result<C extends WebCommand> = CommandResult<C>;

/** Runs an operation, such as `tag add`. */
export function call<C extends WebCommand>(
  command: C,
  input: WebInput<C>,
  project = projectId.peek(),
): Promise<Result<C>> {
  const path = `operations/${command.replace(" ", "/")}`;
  return request(path, project, { method: "POST", body: JSON.stringify(input) });
}

export async function request<T>(path: string, project?: string, init?: RequestInit): Promise<T> {
  const query = project ? `?${new URLSearchParams({ project })}` : "";
  let reply: T & Partial<ErrorReply>;
  try {
    reply = await (await authorizedFetch(path + query, init)).json();
  } catch {
    throw new StepwellError("OFFLINE", "the server cannot be reached", {
      hint: "Start `stepwell web` again.",
    });
  }
  if (reply.error) throw new StepwellError(reply.error.code, reply.error.message, reply.error);
  return reply;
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
