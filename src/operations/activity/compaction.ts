/**
 * Gemini CLI has no hook that follows a compaction. But a hook that follows a tool may add to the
 * conversation, and is told where the transcript is.
 */
import { host } from "../../host/mod.ts";
import { readInput } from "../../host/read_input.ts";

/** How Gemini CLI has its model begin a summary. */
const SUMMARY = "<state_snapshot>";
/** Begins the brief, by which the transcript shows that one was given. */
export const AFTER_COMPACTION = "After the compaction, this is where the plan stands.";

/** Whether the transcript that the hook's input names has had no brief since its last summary. */
export async function lacksBrief(): Promise<boolean> {
  if (host.stdinIsTerminal()) return false;
  try {
    const { transcript_path: path } = JSON.parse((await readInput("-", host.cwd())).text);
    const transcript = new TextDecoder().decode(host.readFile(path));
    return transcript.lastIndexOf(SUMMARY) > transcript.lastIndexOf(AFTER_COMPACTION);
  } catch {
    // A hook never fails, and a session need not have a transcript.
    return false;
  }
}
