import { StepwellError } from "../base/error.ts";

/** The exit code for a state file that is missing, unreadable, malformed or unwritable. */
export const FILE_EXIT_CODE = 3;

/** A move that the state, a guard or a gate does not allow. */
export function refusal(why: string, hint: string): StepwellError {
  return new StepwellError("FLOW_REFUSED", why, { hint });
}

export function fileError(code: string, message: string, hint: string): StepwellError {
  return new StepwellError(code, message, { hint, exitCode: FILE_EXIT_CODE });
}
