import type { Usage } from "../../agents/usage.ts";

export interface Budget {
  amount: number;
  unit: "dollars" | "tokens";
}

export const BUDGET_FORMS = "dollars such as 20 or $20, or tokens such as 500k, 2M or 9000tokens";

export function readBudget(text: string): Budget | undefined {
  const [, dollars] = /^\$?(\d*\.?\d+)\s*(?:\$|usd|dollars?)?$/i.exec(text.trim()) ?? [];
  const [, tokens, scale = ""] = /^(\d*\.?\d+)\s*([km]?)\s*(?:tokens?)?$/i.exec(text.trim()) ?? [];
  const factor = { "": 1, k: 1e3, m: 1e6 }[scale.toLowerCase()]!;
  const budget: Budget = dollars
    ? { amount: Number(dollars), unit: "dollars" }
    : { amount: Number(tokens) * factor, unit: "tokens" };
  return budget.amount > 0 ? budget : undefined;
}

export function remainderOf({ amount, unit }: Budget, spent: Usage): number {
  return amount -
    (unit === "dollars" ? spent.dollars ?? 0 : spent.inputTokens + spent.outputTokens);
}

export function budgetText({ amount, unit }: Budget): string {
  return unit === "dollars" ? `$${amount}` : `${amount.toLocaleString("en")} tokens`;
}
