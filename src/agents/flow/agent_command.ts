/** Which agent a state calls for, and the arguments to start it with. */
import type { FlowConfig } from "../../flow/config.ts";
import { HISTORY_FOLDER, reviewStem, specName } from "../../flow/paths.ts";
import type { FlowState, Role } from "../../flow/state.ts";

export type AgentKind = keyof FlowConfig["templates"];

/** The file that an agent is pointed to. */
export interface Attachment {
  kind: "spec" | "handoff";
  /** Relative to the root. */
  path: string;
}

interface AgentRequest {
  state: FlowState;
  attachment?: Attachment;
  profile?: string;
  model?: string;
}

export function agentKind({ step }: FlowState): AgentKind {
  return step === "APPROVED" ? "commit" : step === "ARCH_REVIEW" ? "arch-review" : "engineer";
}

export function agentRole(state: FlowState): Role {
  return agentKind(state) === "arch-review" ? "architect" : "engineer";
}

/** What to attach at this step, if that file exists. */
export function attachmentFor(state: FlowState): Attachment | undefined {
  const { step, iteration = "", milestone } = state;
  if (step === "ARCH_REVIEW") {
    return { kind: "spec", path: `${HISTORY_FOLDER}/${specName(iteration, milestone)}` };
  }
  if (step !== "CHANGES_REQUESTED") return undefined;
  return { kind: "handoff", path: `${HISTORY_FOLDER}/${reviewStem(iteration, milestone)}.md` };
}

/** The template is split before it is filled in, so no value can become a second argument. */
export function agentArguments(template: string, request: AgentRequest): string[] {
  const { state, attachment, profile = "", model } = request;
  const values = new Map([
    ["{role}", agentRole(state)],
    ["{profile}", profile],
    ["{spec}", attachment?.kind === "spec" ? attachment.path : ""],
    ["{handoff}", attachment?.kind === "handoff" ? attachment.path : ""],
    ["{verdict_directive}", state.step === "ARCH_REVIEW" ? verdictDirective(state) : ""],
  ]);
  const words = (template.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? [])
    .map((word) => word.replaceAll('"', "").replace(/\{\w+\}/g, (key) => values.get(key) ?? key));
  return [...model ? ["--model", model] : [], ...words.filter(Boolean)];
}

/** For an agent with a preset. Without a template, it is told to take its turn. */
export function agentPrompt(template: string | undefined, request: AgentRequest): string {
  const usual = "You are the {profile} {role} in this project's stepwell flow. Call flow_status, " +
    "do the work of the present step, and end your turn with flow_transition. {spec} {handoff}";
  return agentArguments(template ?? usual, { ...request, model: undefined }).join(" ");
}

function verdictDirective({ milestone }: FlowState): string {
  return "Finish with a fenced block that holds the lines verdict: APPROVED|CHANGES_REQUESTED and " +
    `milestone: ${milestone}, and for a rejection also reason: with the cause on one line.`;
}
