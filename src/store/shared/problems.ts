/** Why a shared plan cannot be written, and what to do then. */
import { StepwellError } from "../../base/error.ts";
import type { SharedPlan } from "../sharing.ts";
import type { RemoteProblem } from "./state.ts";

export function problemError(
  { branch }: Pick<SharedPlan, "branch">,
  { kind, message }: RemoteProblem,
): StepwellError {
  switch (kind) {
    case "unreachable":
      return new StepwellError("REMOTE_UNREACHABLE", `cannot reach the remote: ${message}`, {
        hint: "Try again once `git fetch` works.",
      });
    case "refused":
      return new StepwellError("REMOTE_REFUSED", `the remote refused ${branch}: ${message}`, {
        hint: `Nothing was written. Writing needs a login, and the right to push to ${branch}.`,
      });
    case "stuck":
      return new StepwellError("COPY_STUCK", `cannot follow the remote: ${message}`, {
        hint: "`stepwell team sync --apply` says what to do.",
      });
    case "deleted":
      return new StepwellError("BRANCH_DELETED", `the remote has no branch ${branch}`, {
        hint: "Nothing was overwritten. In a clone that has the plan, " +
          "`stepwell team sync --recover merge --apply` pushes it again.",
      });
    case "rewritten":
      return new StepwellError("BRANCH_REWRITTEN", `the branch ${branch} was force-pushed`, {
        hint: "Nothing was overwritten. `stepwell team sync --recover merge --apply` adds what " +
          "this copy has and the branch lacks; `--recover remote` takes the branch as it is.",
      });
  }
}

export function leftError(): StepwellError {
  return new StepwellError("PLAN_NOT_SHARED", "the plan has moved back into the code's branches", {
    hint: "Nothing was written. Pull the commit of `stepwell team leave`, then run this again.",
  });
}
