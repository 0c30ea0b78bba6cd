/** Shows a command's output while it runs. Closing the dialog ends the command. */
import { type Signal, signal } from "@preact/signals";
import { LoaderCircle } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { Watcher } from "../state/api.ts";
import { Button } from "./controls.tsx";
import { closeDialog, Dialog, dialog, showDialog } from "./dialog.tsx";
import { LongText } from "./long_text.tsx";

/** What ends sooner and prints nothing needs no dialog. */
const QUIET_MS = 1000;
const KEPT_CHARACTERS = 50_000;

interface LiveRunProps {
  title: string;
  status: Signal<string>;
  output: Signal<string>;
  cancel(): void;
}

export async function withLiveOutput<T>(
  title: string,
  action: (watcher: Watcher) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  const [status, output] = [signal(""), signal("")];
  const view = <LiveRun {...{ title, status, output }} cancel={() => ending.abort()} />;
  const show = () => !ending.signal.aborted && showDialog(view);
  const timer = setTimeout(show, QUIET_MS);
  try {
    return await action({
      signal: ending.signal,
      hear(event) {
        status.value = event.status ?? status.value;
        output.value = (output.value + (event.output ?? "")).slice(-KEPT_CHARACTERS);
        show();
      },
    });
  } finally {
    clearTimeout(timer);
    if (dialog.peek() === view) closeDialog();
  }
}

function LiveRun({ title, status, output, cancel }: LiveRunProps) {
  useLayoutEffect(() => cancel, []);
  return (
    <Dialog title={title} kind="wide">
      <div class="dialog-body">
        <p class="row muted">
          <LoaderCircle class="warn spinning" />
          <span class="grow clip">{status.value.trim() || "Starting"}</span>
        </p>
        <LongText label="Output" text={output.value || " "} isLog />
      </div>
      <div class="dialog-foot">
        <Button onClick={closeDialog}>Cancel</Button>
      </div>
    </Dialog>
  );
}
