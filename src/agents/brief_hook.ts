/** How the hooks of coding agents hand the brief to their model. */
import { host } from "../host/mod.ts";
import { readInput } from "../host/read_input.ts";

/** How Gemini CLI has its model begin a summary. */
const SUMMARY = "<state_snapshot>";
/** Begins the brief, by which the transcript shows that one was given. */
export const AFTER_COMPACTION = "After the compaction, this is where the plan stands.";

/** The form in which Claude Code, Codex and Gemini CLI all pass a text on to the model. */
export function hookReply(text: string, { ifCompacted }: { ifCompacted?: boolean }): string {
  const hookSpecificOutput = ifCompacted
    ? { hookEventName: "AfterTool", additionalContext: `${AFTER_COMPACTION}\n${text}` }
    : { hookEventName: "SessionStart", additionalContext: text };
  return JSON.stringify({ hookSpecificOutput });
}

/**
 * Whether the transcript has had no brief since its last summary. Gemini CLI has no hook that
 * follows a compaction, but one that follows a tool is told where the transcript is.
 */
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
