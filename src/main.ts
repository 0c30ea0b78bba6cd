/**
 * The `stepwell` command. Run it with `--help` for what it can do.
 *
 * @module
 */
import { CHAPTERS } from "./catalog/mod.ts";
import { runCli } from "./cli/run.ts";
import { host } from "./host/mod.ts";

// MCP clients start a server with no arguments and a pipe for stdin.
const args = host.args.length === 0 && !host.stdinIsTerminal() ? ["mcp"] : host.args;
if (args[0] !== "--sandbox-relay") runCli(args, CHAPTERS).then(host.exit);
else import("./process/sandbox/relay.ts").then(({ runRelay }) => runRelay());
