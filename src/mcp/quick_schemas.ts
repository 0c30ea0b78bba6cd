/**
 * Imported before the SDK, which builds its schemas as it loads. Zod would compile a parser for
 * each, which pays only after far more messages than a session has.
 */
import { config } from "zod";

config({ jitless: true });
