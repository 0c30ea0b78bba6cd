/** The `stepwell-flow` command, for scripts that call `flow`. */
import { CHAPTERS } from "./catalog/mod.ts";
import { runCli } from "./cli/run.ts";
import { host } from "./host/mod.ts";

runCli(["flow", ...host.args], CHAPTERS).then(host.exit);
