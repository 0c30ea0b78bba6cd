import { StepwellError } from "../base/error.ts";
import { errorCode } from "./host.ts";

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space, then run the command again.",
  EDQUOT: "The disk quota is used up. Free some space, then run the command again.",
  EACCES: "Check the permissions of that path, then run the command again.",
  EPERM: "Check the permissions of that path, and that no other program holds it open.",
  EBUSY: "Another program holds that file open. Close it, then run the command again.",
  EROFS: "The file system is read-only. Work on a writable copy.",
};

/** Any thrown value as an error with a cause and a next step. */
export function explainError(error: unknown): StepwellError {
  if (error instanceof StepwellError) return error;
  const message = error instanceof Error ? error.message : String(error);
  const code = errorCode(error);
  if (code) {
    const hint = SYSTEM_HINTS[code] ?? "Check that path, then run the command again.";
    return new StepwellError("FILE_SYSTEM", message, { hint, data: { cause: code } });
  }
  return new StepwellError("INTERNAL", `unexpected failure: ${message}`, {
    hint: "This is a bug in stepwell. Run it with STEPWELL_DEBUG=1 and report the output.",
  });
}
