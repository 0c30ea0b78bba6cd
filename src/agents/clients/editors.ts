/** The clients that are editors, which only a person can run. */
import { jsonSettings } from "../files/json.ts";
import { SERVER_NAME } from "../files/settings.ts";
import { type Client, SHARED_SKILLS, stdioEntry } from "./client.ts";
import { isTrue, offInAny } from "./obstacles.ts";

const CURSOR_SETTINGS = ".cursor/mcp.json";

export const cursor: Client = {
  title: "Cursor",
  settings: [CURSOR_SETTINGS],
  format: jsonSettings("mcpServers"),
  entry: stdioEntry,
  skills: SHARED_SKILLS,
  instructions: ["AGENTS.md"],
  next: [
    "Open this folder in Cursor, turn the server on in its MCP settings, and allow its tools.",
  ],
  obstacles: (read) =>
    offInAny([read(CURSOR_SETTINGS)], { key: `mcpServers.${SERVER_NAME}.disabled`, isOff: isTrue }),
};

export const vscode: Client = {
  title: "VS Code",
  settings: [".vscode/mcp.json"],
  format: jsonSettings("servers"),
  entry: stdioEntry,
  skills: SHARED_SKILLS,
  instructions: ["AGENTS.md"],
  next: [
    'Open this folder in VS Code, start the server from "MCP: List Servers", and allow its tools.',
  ],
};
