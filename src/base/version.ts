import manifest from "../../deno.json" with { type: "json" };

/** The version of stepwell. `deno.json` is its only source. */
export const VERSION: string = manifest.version;
