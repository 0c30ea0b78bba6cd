/** What the agent is told that turns a goal into a plan. */
import skill from "../../../skills/stepwell-plan/SKILL.md" with { type: "text" };
import { cut } from "../../base/words.ts";
import type { PipelineStep } from "../../pipeline/definition/definition.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Plan } from "../../plan/plan.ts";
import { commandLine } from "../../project/checks.ts";
import { sections } from "../agents/brief.ts";

/** An agent at hand and one that is started plan by the same rules, which the skill holds. */
const METHOD = skill.slice(skill.indexOf("## How the plan is used"), skill.indexOf("## Adding it"));

const ROOM = { items: 100, title: 100, command: 200, answer: 60_000 };

/** Either new work in a person's words, or an item to split. */
export type Goal = { text: string } | { item: Item };

export interface PromptFacts {
  goal: Goal;
  plan: Plan;
  steps: readonly Pick<PipelineStep, "name" | "run">[];
  /** The steps that every part has to pass anyway. */
  given: readonly string[];
  /** From `work.yaml`. */
  ownWords?: string;
}

export function planPrompt({ goal, plan, steps, given, ownWords }: PromptFacts): string {
  const isSplit = "item" in goal;
  const task = sections({
    "# Plan this work": "You are planning work that other coding agents will do. This folder is " +
      "a copy of the project. Read it, change nothing, and answer with the plan as JSON. Do not " +
      "start, add or edit items with stepwell's tools: your answer is all that counts.",
    [isSplit ? `## The item to split: ${goal.item.id}` : "## The goal"]: quoted(
      isSplit ? `${goal.item.title}\n\n${goal.item.text}` : goal.text,
    ),
  });
  const project = sections({
    "## This project's checks": checksText(steps, given),
    "## Its open items": openItems(plan),
    "## What it tells the agents that do the work": ownWords,
    "## Your answer": [
      isSplit
        ? `${goal.item.id} is the parent, so add none. Give each part "parent": ` +
          `"${goal.item.id}". Together the parts must meet all its criteria. Put what you ` +
          "assume into the parts that it concerns."
        : "The goal's own words are put into the parent for you.",
      "Nobody can answer a question now. Where the goal leaves a choice, take the smallest one " +
      "that fits the code, and say so. A person reads the plan before any work starts.",
      "If the work is done already or cannot be planned, say why, and answer with `[]`.",
      "End with the whole array in one fenced `json` block.",
    ].map((line) => `- ${line}`).join("\n"),
  });
  return `${task}\n${METHOD}${project}`;
}

/** It repeats the answer, since only some agents remember their last turn. */
export function retryPrompt(prompt: string, answer: string, errors: readonly string[]): string {
  return `${prompt}\n` + sections({
    "## Your last answer": quoted(answer.slice(-ROOM.answer)),
    "## Why it was not taken": `${errors.map((error) => `- ${error}`).join("\n")}\n\n` +
      "Mend that, and give the whole plan again.",
  });
}

/** As a quotation, none of its lines can pass for a heading, a field or a criterion. */
export function quoted(text: string): string {
  return text.trim().split(/\r\n?|\n/).map((line) => `> ${line}`.trimEnd()).join("\n");
}

function checksText(steps: PromptFacts["steps"], given: readonly string[]): string {
  if (steps.length === 0) {
    return "It has none yet, so leave `check` out. Still say how each part is tested.";
  }
  return steps.map(({ name, run }) => {
    const command = cut(commandLine(run).replace(/\s*\n\s*/g, "; "), ROOM.command);
    return `- ${name}: \`${command}\`${given.includes(name) ? " (every part gets this one)" : ""}`;
  }).join("\n");
}

function openItems({ items }: Plan): string {
  const open = [...items.values()].filter(({ open }) => open);
  const lines = open.slice(0, ROOM.items).map(({ id, title, status, parent }) => {
    const facts = [status !== "todo" && status, parent && `part of ${parent}`].filter(Boolean);
    return `- ${id} ${cut(title, ROOM.title)}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`;
  });
  const more = open.length - lines.length;
  return [...lines, ...more > 0 ? [`- and ${more} more, in BACKLOG.md`] : []].join("\n");
}
