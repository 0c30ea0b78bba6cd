import { host } from "../host/mod.ts";

/** What `flow.conf` says. */
export interface FlowConfig {
  program?: string;
  /** A coding agent that stepwell knows how to start. The templates are then its prompts. */
  agent?: string;
  /** The program's arguments for each kind of agent, not yet split. */
  templates: Record<"arch-review" | "engineer" | "commit", string | undefined>;
  /** The branches on which `advance` is refused. */
  defaultBranches: string[];
}

/** A file that cannot be read means the defaults. */
export function loadConfig(path: string): FlowConfig {
  try {
    return parseConfig(new TextDecoder().decode(host.readFile(path)));
  } catch {
    return parseConfig("");
  }
}

/** Unlike INI, a value keeps its quotes, `#` and `;`. */
function parseConfig(text: string): FlowConfig {
  const values = new Map<string, string | undefined>();
  let section = "";
  for (const line of text.split(/[\r\n]/).map((line) => line.trim())) {
    section = /^\[(.*)\]$/.exec(line)?.[1]?.trim() ?? section;
    const [, key, value] = /^([^#;=][^=]*)=(.*)$/.exec(line) ?? [];
    if (key) values.set(`${section}.${key.trim()}`.toLowerCase(), value!.trim() || undefined);
  }
  const branches = (values.get("git.default_branches") ?? "").split(",")
    .map((name) => name.trim()).filter(Boolean);
  return {
    program: values.get("spawn.program"),
    agent: values.get("spawn.agent"),
    templates: {
      "arch-review": values.get("spawn.arch_review"),
      "engineer": values.get("spawn.engineer"),
      "commit": values.get("spawn.commit"),
    },
    defaultBranches: branches.length > 0 ? branches : ["main", "master"],
  };
}
