import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { explainError } from "../host/explain_error.ts";

const VALIDATOR_DUMP = /^Invalid (?:params for )?(\S+?)(?: request)?: [^[]*(\[\n[^]*)$/;

/** Outside a tool's own work, a failure is a protocol error. */
export function refuse(error: unknown): never {
  const { message, hint } = explainError(error);
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `${message}. ${hint}`);
}

/** The SDK reports malformed parameters as its validator's JSON. This makes a sentence of that. */
export function plainMessage(message: string): string {
  const [, method, dump] = VALIDATOR_DUMP.exec(message) ?? [];
  if (!dump) return message;
  let problems = ["see the MCP specification"];
  try {
    const issues: { path: unknown[]; message: string }[] = JSON.parse(dump);
    problems = issues.slice(0, 3).map(({ path, message }) =>
      `${path.join(".")}: ${message.replace(/^Invalid input: /, "").replace("record", "object")}`
    );
  } catch { /* The SDK cuts a long dump short. */ }
  return `invalid parameters for ${method}: ${problems.join("; ")}`;
}
