import type { Verb } from "../../flow/table.ts";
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

export const entries: CatalogEntry[] = [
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
  })),
  {
    tool: { name: "flow_transition", set: "flow" },
    load: () => import("../flow/transition_tool.ts"),
  },
  { tool: { name: "flow_wait", set: "flow" }, load: () => import("../flow/wait.ts") },
];
