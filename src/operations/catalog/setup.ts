import type { CatalogEntry } from "../operation.ts";
import type { ClientName } from "../../agents/clients/mod.ts";

const CLIENTS: ClientName[] = ["claude", "cursor", "vscode", "codex", "gemini", "opencode"];

export const entries: CatalogEntry[] = [
  ...CLIENTS.map((client) => ({
    command: `setup ${client}`,
    load: async () => ({ operation: (await import("../setup/client.ts")).setupOperation(client) }),
  })),
  { command: "setup github", load: () => import("../setup/github.ts") },
  { command: "doctor", load: () => import("../setup/doctor.ts") },
];
