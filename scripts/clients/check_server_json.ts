/**
 * Checks `server.json` against the MCP registry's schema: the one that it names, or a copy.
 *
 *     deno run -A scripts/clients/check_server_json.ts [SCHEMA_FILE]
 */
import assert from "node:assert/strict";
import { Ajv } from "ajv";
import server from "../../server.json" with { type: "json" };
import { Checks } from "../ci/checks.ts";

const checks = new Checks();
await checks.run("server.json fits the registry's schema", async () => {
  const [copy] = Deno.args;
  const text = copy ? Deno.readTextFileSync(copy) : await (await fetch(server.$schema)).text();
  const schema = JSON.parse(text);
  assert.equal(schema.$id, server.$schema);
  const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });
  assert.ok(ajv.validate(schema, server), ajv.errorsText());
});
checks.finish();
