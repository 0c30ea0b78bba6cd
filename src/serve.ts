/** `dist/serve.js`, which existing MCP client configurations start. */
import { CHAPTERS } from "./catalog/mod.ts";
import { runCli } from "./cli/run.ts";
import { host } from "./host/mod.ts";

runCli(["mcp", ...host.args], CHAPTERS).then(host.exit);
