import { explainError } from "../host/explain_error.ts";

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

/** Looks at the topics side by side. A failure to look at one is a finding about it. */
export async function examine(
  topics: Record<string, () => Finding[] | Promise<Finding[]>>,
): Promise<Diagnosis[]> {
  const diagnoses = Object.entries(topics).map(async ([topic, look]) => {
    const findings = await Promise.resolve().then(look).catch((error) => [findingOf(error)]);
    return findings.map((finding) => ({ topic, ...finding }));
  });
  return (await Promise.all(diagnoses)).flat();
}

function findingOf(error: unknown): Finding {
  const { message, hint } = explainError(error);
  return problem(message, hint);
}
