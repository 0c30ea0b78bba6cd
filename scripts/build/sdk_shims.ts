/**
 * Stands in for the MCP SDK's shims, which bring its default validator, Ajv, and the `process` of
 * its own transport. The server replaces both, and they would take a fifth of its start.
 */
export const DefaultJsonSchemaValidator = undefined;
export const process = undefined;
