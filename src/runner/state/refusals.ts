/** What an agent or its checks were refused, and which setting would allow it. */
import { WORK_FILE } from "../../proof/work_file.ts";

const REMEDIES = {
  network: `\`network\` in ${WORK_FILE} can allow`,
  allow: `\`allow\` in ${WORK_FILE} can allow`,
  none: "the client's own rules forbid",
};

export interface Refusal {
  /** It is `none` where the client forbids a command although stepwell has allowed all. */
  setting: keyof typeof REMEDIES;
  /** A host or a command, as that setting takes it. */
  entry: string;
}

/** Each new one may bring a free attempt, so there must be an end to them. */
const MOST = 10;
/** What clients and tools ask by themselves, and do without. */
const CHATTER =
  /statsig|sentry\.io|datadoghq|telemetry|analytics|^(?:ab\.chatgpt\.com|play\.googleapis\.com|downloads\.claude\.ai|models\.dev|dl\.deno\.land)$/;

export function isWorthTelling(refusal: Refusal, known: readonly Refusal[] = []): boolean {
  const { setting, entry } = refusal;
  return known.length < MOST && !known.some((other) => other.entry === entry) &&
    !(setting === "network" && CHATTER.test(entry));
}

export function refusalText(refusals: readonly Refusal[]): string {
  const parts = Object.entries(REMEDIES).flatMap(([setting, remedy]) => {
    const entries = refusals.filter((refusal) => refusal.setting === setting)
      .map(({ entry }) => setting === "network" ? entry : `\`${entry}\``);
    return entries.length > 0 ? `${entries.join(", ")}, which ${remedy}` : [];
  });
  return `it was refused ${parts.join(", and ")}`;
}
