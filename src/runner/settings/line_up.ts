/** Which agents work on an item, and with which model. */
import { type Agent, commandAgent, readAgents } from "../../agents/driving/agent.ts";
import { fold } from "../../plan/format/vocabulary.ts";
import type { Item } from "../../plan/item/item.ts";
import type { AgentRule, Settings } from "./settings.ts";

/** The agents in the order in which they are asked. A model is the first one's. */
export function lineUp(
  settings: Settings,
  { item, attempt = 1 }: { item?: Pick<Item, "tags" | "priority">; attempt?: number } = {},
): Agent[] {
  if (settings.command) return [commandAgent(settings.command)];
  const rule = item && settings.rules.find((rule) => applies(rule, item));
  // The usual models mean nothing to another agent.
  const usual = rule?.agent && rule.agent !== settings.agent ? undefined : settings;
  const isLast = attempt > 1 && attempt >= settings.attempts;
  const model = isLast && (rule?.lastModel ?? usual?.lastModel) || (rule?.model ?? usual?.model);
  const [first, ...others] = readAgents(rule?.agent ?? settings.agent ?? "") ?? [];
  return first ? [{ ...first, model }, ...others] : [];
}

/** `review` names agents or a command. The usual agent keeps its model as a reviewer. */
export function reviewers(settings: Settings): Agent[] {
  const { review } = settings;
  if (!review || review === "human") return [];
  const [usual] = lineUp(settings);
  const agents = readAgents(review) ?? [commandAgent(review)];
  return agents.map((agent) =>
    agent.name === usual?.name ? { ...agent, model: usual.model } : agent
  );
}

/** Every agent that a run may give an item to. */
export function workers({ agent, rules }: Settings): Agent[] {
  return [agent, ...rules.map((rule) => rule.agent)].flatMap((list) =>
    readAgents(list ?? "") ?? []
  );
}

function applies({ tags, priority }: AgentRule, item: Pick<Item, "tags" | "priority">): boolean {
  const own = item.tags.map(fold);
  return (tags.length === 0 || tags.some((tag) => own.includes(fold(tag)))) &&
    (priority.length === 0 || priority.includes(item.priority));
}
