import type { Verb } from "../../flow/table.ts";
import type { VerbOperation } from "../flow/verbs.ts";
import type { CatalogEntry } from "../operation.ts";

const VERBS: Verb[] = [
  "submit-plan",
  "approve-plan",
  "submit-spec",
  "approve-spec",
  "request-spec-changes",
  "spec-ready",
  "submit",
  "hand-back",
  "approve",
  "request-changes",
  "advance",
  "block",
  "unblock",
];

type VerbEntry = {
  [V in Verb]: { command: `flow ${V}`; load(): Promise<{ operation: VerbOperation<V> }> };
}[Verb];

export const entries = [
  { command: "flow init", load: () => import("../flow/init.ts") },
  {
    command: "flow status",
    tool: { name: "flow_status", set: "flow" },
    load: () => import("../flow/status.ts"),
  },
  { command: "flow next", load: () => import("../flow/next.ts") },
  { command: "flow log", load: () => import("../flow/log.ts") },
  { command: "flow poll", load: () => import("../flow/poll.ts") },
  { command: "flow spawn", load: () => import("../flow/spawn.ts") },
  ...VERBS.map((verb) => ({
    command: `flow ${verb}`,
    load: async () => ({ operation: (await import("../flow/verbs.ts")).verbOperation(verb) }),
  } as VerbEntry)),
  {
    tool: { name: "flow_transition", set: "flow" },
    load: () => import("../flow/transition_tool.ts"),
  },
  { tool: { name: "flow_wait", set: "flow" }, load: () => import("../flow/wait.ts") },
] as const satisfies readonly CatalogEntry[];
