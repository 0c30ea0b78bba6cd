/** The one workspace server of this process. The server's code loads only when it starts. */
import { StepwellError } from "../../base/error.ts";
import { nativePath } from "../../host/mod.ts";
import { requireFolder } from "../../operations/context.ts";
import type { Context } from "../../operations/operation.ts";
import { flag, type InputOf, integer, optional } from "../../operations/params.ts";
import type { Page } from "../protocol.ts";
import type { WebServer } from "../server/server.ts";

/** Where the workspace runs. */
interface WebResult {
  /** With the token, which lets its holder read and change the plan. */
  url: string;
  message: string;
}

export const serverParams = {
  port: optional(integer("The port. Default: 7860 or the next free one")),
  noOpen: flag("Do not start the browser"),
};

let running: Promise<WebServer> | undefined;

/** On the command line this serves until Ctrl-C; elsewhere it returns at once. */
export async function openWorkspace(
  { port, noOpen, page }: InputOf<typeof serverParams> & { page?: Page },
  { codeRoot, catalog, mayRunCommands, servesInForeground, signal, report }: Context,
): Promise<WebResult | undefined> {
  requireFolder(codeRoot);
  running ??= import("../server/server.ts")
    .then(({ startServer }) => startServer({ root: codeRoot, catalog, mayRunCommands, port }))
    .catch((error) => {
      running = undefined;
      throw error;
    });
  const server = await running;
  if (port && port !== server.port) {
    throw new StepwellError("WEB_RUNNING", `the workspace already runs on port ${server.port}`, {
      hint: "Leave the port out, or call close_web_interface first.",
    });
  }
  const url = await server.addressOf(codeRoot, page);
  if (!noOpen) (await import("../../process/open_browser.ts")).openBrowser(url);
  if (!servesInForeground) {
    return { url, message: "The workspace is running. Give the user its url." };
  }

  report?.({ message: url, isOutput: true });
  report?.({ message: `Serving ${nativePath(codeRoot)}. Ctrl-C stops it.` });
  if (!signal?.aborted) await new Promise((resolve) => signal?.addEventListener("abort", resolve));
  await closeWorkspace();
  return undefined;
}

/** Gives whether it was running. */
export async function closeWorkspace(): Promise<boolean> {
  const server = running;
  running = undefined;
  await (await server)?.close();
  return server !== undefined;
}
