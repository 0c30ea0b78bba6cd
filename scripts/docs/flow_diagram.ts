/**
 * Redraws the state diagram and the table of verbs in docs/flow.md.
 *
 *     deno run -A scripts/docs/flow_diagram.ts
 */
import { decide, legalMoves } from "../../src/flow/machine.ts";
import { readState } from "../../src/flow/state.ts";
import type { Fields } from "../../src/flow/state_file.ts";
import { TABLE, VERBS } from "../../src/flow/table.ts";

export const GUIDE: URL = new URL("../../docs/flow.md", import.meta.url);

/** The guide with its generated part brought up to date. */
export function withDiagram(guide: string): string {
  const part = `${diagram()}\n\n<!-- deno-fmt-ignore -->\n${verbTable()}`;
  return guide.replace(
    /(<!-- generated: .* -->)[^]*(<!-- end generated -->)/,
    `$1\n\n${part}\n\n$2`,
  );
}

/** Plays every legal move from the start, in both modes, and notes where it leads. */
function diagram(): string {
  const [three, two] = [edges("3"), edges("2")];
  const lines = [...new Set([...three, ...two])].map((edge) =>
    edge + (!two.has(edge) ? " (3 agents)" : !three.has(edge) ? " (2 agents)" : "")
  );
  const body = ["[*] --> PLANNING: init", ...lines].map((line) => `  ${line}`);
  return ["```mermaid", "stateDiagram-v2", ...body, "```"].join("\n");
}

function edges(agents: string): Set<string> {
  const nameOf = ({ process_status, step }: Fields) =>
    process_status === "RUNNING" ? step : process_status;
  const found = new Set<string>();
  const seen = new Set<string>();
  const queue: Fields[] = [{ agents, process_status: "PLANNING", turn: "pm" }];
  for (const fields of queue) {
    const state = readState(fields);
    for (const { verb } of legalMoves(state).filter(({ verb }) => verb !== "block")) {
      const after = { ...fields, ...decide(state, { verb, total: 2 }).values };
      found.add(`${nameOf(fields)} --> ${nameOf(after)}: ${verb}`);
      const key = `${nameOf(after)} ${after.current_milestone}`;
      if (!seen.has(key)) queue.push(after);
      seen.add(key);
    }
  }
  return found;
}

function verbTable(): string {
  const rows = VERBS.map((verb) => {
    const { role = "anyone", needs, summary } = TABLE[verb];
    const argument = needs === "reason" ? " REASON" : needs === "total" ? " --total N" : "";
    return `| \`${verb}${argument}\` | ${role} | ${summary} |`;
  });
  return ["| Verb | Role | Meaning |", "|---|---|---|", ...rows].join("\n");
}

if (import.meta.main) Deno.writeTextFileSync(GUIDE, withDiagram(Deno.readTextFileSync(GUIDE)));
