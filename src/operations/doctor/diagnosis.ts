import { explainError } from "../../host/explain_error.ts";

/** One thing that `doctor` looked at. */
export interface Diagnosis {
  /** Such as `plan`, `git` or a client's name. */
  topic: string;
  /** A `problem` stops something from working. A `warning` may. */
  status: "ok" | "warning" | "problem";
  message: string;
  /** The command that mends it, or else a sentence that says what to do. */
  fix?: string;
}

export type Finding = Omit<Diagnosis, "topic">;

export function fine(message: string): Finding {
  return { status: "ok", message };
}

export function warning(message: string, fix: string): Finding {
  return { status: "warning", message, fix };
}

export function problem(message: string, fix: string): Finding {
  return { status: "problem", message, fix };
}

/** A failure to look at something is a finding about it, and the other topics still get theirs. */
export async function examine(
  topic: string,
  look: () => Finding[] | Promise<Finding[]>,
): Promise<Diagnosis[]> {
  try {
    return (await look()).map((finding) => ({ topic, ...finding }));
  } catch (error) {
    const { code, message, hint } = explainError(error);
    if (code === "BAD_AGENT_FILE") {
      return [{ topic, ...problem(message.replace("cannot edit ", ""), "Correct that line.") }];
    }
    return [{ topic, ...problem(message, hint) }];
  }
}
