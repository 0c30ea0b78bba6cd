/** Runs checks and agents for the page. */
import { closeSync, openSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { explainError } from "../../host/explain_error.ts";
import { delay, host } from "../../host/mod.ts";
import { selfCommand } from "../../host/self.ts";
import { readText } from "../../host/text_file.ts";
import type { WorkPreview } from "../../operations/work/run_result.ts";
import { launch } from "../../process/launch.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import type { RunEvent, RunOutline } from "../protocol.ts";
import { type Call, callOperation } from "./operations.ts";

/** These go on when the page and the server have gone. The others end with their request. */
const DETACHED = ["work", "work approve"];
/** A page that reads slower than a check prints misses some of the output. */
const MOST_UNREAD_BYTES = 1024 * 1024;
const POLL_MS = 50;

/** Answers with one line of JSON for each event. `begin` sends the headers. */
export async function streamRun(
  call: Call,
  { response, begin }: { response: ServerResponse; begin(): void },
): Promise<void> {
  const cancel = new AbortController();
  response.on("close", () => cancel.abort());
  const tell = (event: RunEvent) => {
    if (cancel.signal.aborted) return;
    if (!response.headersSent) begin();
    response.write(`${JSON.stringify(event)}\n`);
  };
  const print = (output: string) => response.writableLength < MOST_UNREAD_BYTES && tell({ output });
  const decoder = new TextDecoder();
  const controls: Call["controls"] = {
    signal: cancel.signal,
    onPrint: (chunk) => print(decoder.decode(chunk, { stream: true })),
    report: ({ message, transient }) =>
      transient ? tell({ status: message }) : print(`${message}\n`),
  };
  try {
    const run = DETACHED.includes(call.command) ? previewAndStart : callOperation;
    tell({ result: await run({ ...call, controls }) });
  } catch (error) {
    // A refusal that comes at once has its own status, as on every route.
    if (!response.headersSent) throw error;
    const { code, message, hint, data } = explainError(error);
    tell({ error: { code, message, hint, data } });
  }
  response.end();
}

/** The preview refuses all input that is wrong, so none of that reaches a command line. */
async function previewAndStart(call: Call): Promise<unknown> {
  const { dryRun, ...given } = call.given;
  const preview = await callOperation({ ...call, given });
  if (dryRun === false) await startRunner({ ...call, given });
  if (call.command !== "work") return preview;
  const { previewFacts } = await import("../../operations/work/run_result.ts");
  const { items, passedOver } = preview as WorkPreview;
  return { items, passedOver, facts: previewFacts(preview as WorkPreview) } satisfies RunOutline;
}

/** Starts the command as a process of its own, and waits until it is at work or has ended. */
async function startRunner({ command, given, root }: Call): Promise<void> {
  const { id, ids, ...settings } = given;
  const flags = Object.entries(settings).filter(([, value]) => value !== null)
    .map(([name, value]) => `--${name}=${value}`);
  const [program, ...args] = [
    ...[...selfCommand(), ...command.split(" "), ...flags, `--root=${root}`, "--apply"],
    ...[id ?? [], ids ?? []].flat().map(String),
  ];
  const folder = WorkFolder.of(root);
  const earlier = folder.runners().map(({ id }) => id);
  const hasBegun = () => folder.runners().some(({ id }) => !earlier.includes(id));
  host.makeFolder(folder.path);
  const log = join(folder.path, `start-${crypto.randomUUID()}.log`);
  const stderr = openSync(log, "w");
  try {
    const pid = await launch(program!, args, { cwd: root, env: { NO_COLOR: "1" }, stderr });
    while (host.isProcessAlive(pid) && !hasBegun()) await delay(POLL_MS);
    const [, message, hint = ""] = /^error: (.*)\s*(.*)/m.exec(readText(log) ?? "") ?? [];
    if (message) throw new StepwellError("NOT_STARTED", message, { hint });
  } finally {
    closeSync(stderr);
    host.remove(log);
  }
}
