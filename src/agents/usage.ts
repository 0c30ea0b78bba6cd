/** What agents used, by their own account. `dollars` is absent if they name no cost. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  dollars?: number;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0 };

export function totalUsage(parts: readonly Usage[]): Usage {
  const sum = (key: keyof Usage) => parts.reduce((total, part) => total + (part[key] ?? 0), 0);
  return {
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    ...parts.some(({ dollars }) => dollars !== undefined) &&
      { dollars: Number(sum("dollars").toFixed(6)) },
  };
}
