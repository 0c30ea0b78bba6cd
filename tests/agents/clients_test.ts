import assert from "node:assert/strict";
import { CATALOG } from "../../src/catalog/mod.ts";
import { splitCommand } from "../../src/cli/arguments.ts";
import { AGENT_NAMES, PRESETS } from "../../src/agents/clients/mod.ts";
import { Transcript } from "../../src/agents/output/transcript.ts";
import { unavailability } from "../../src/agents/output/unavailable.ts";
import { readBudget } from "../../src/runner/settings/budget.ts";

/** Feeds the lines in pieces that split them anywhere. */
function transcriptOf(lines, earlier) {
  const transcript = new Transcript(earlier);
  const bytes = new TextEncoder().encode(lines.map((line) => JSON.stringify(line)).join("\n"));
  for (let at = 0; at < bytes.length; at += 7) transcript.add(bytes.subarray(at, at + 7), "stdout");
  transcript.end();
  return transcript;
}

const NOW = new Date(2027, 0, 1, 23, 30);

function problemOf(lines, exit = { exitCode: 1 }) {
  return unavailability(exit, transcriptOf(lines), { isClient: true, now: NOW });
}

const EARLIER = { inputTokens: 100, outputTokens: 10, dollars: 0.5 };
const message = {
  id: "m",
  content: [{ text: "Grüße" }],
  usage: { input_tokens: 5, cache_read_input_tokens: 15, output_tokens: 2 },
};
const step = {
  type: "step_finish",
  part: {
    tokens: { input: 4, output: 1, reasoning: 0, cache: { read: 6, write: 0 } },
    cost: 0.125,
  },
};

Deno.test("a resumed conversation counts only what this attempt used, in each client's terms", () => {
  const used = { inputTokens: 20, outputTokens: 2 };
  const runs = [
    [[
      { type: "assistant", message, session_id: "s" },
      {
        type: "result",
        total_cost_usd: 0.75,
        modelUsage: { a: { inputTokens: 105, cacheReadInputTokens: 15, outputTokens: 12 } },
      },
    ], { ...used, dollars: 0.25 }],
    [[{ type: "assistant", message, session_id: "s" }, {
      type: "assistant",
      message: { ...message, content: [] },
    }], used],
    [[
      { type: "thread.started", thread_id: "s" },
      { type: "item.completed", item: { type: "agent_message", text: "Grüße" } },
      { type: "turn.completed", usage: { input_tokens: 120, output_tokens: 12 } },
    ], used],
    [[
      { type: "init", session_id: "s" },
      { type: "message", role: "user", content: "the brief" },
      { type: "message", role: "assistant", content: "Grüße" },
      { type: "result", stats: { input_tokens: 20, output_tokens: 2 } },
    ], used],
    [[step, { type: "text", sessionID: "s", part: { text: "Grüße" } }, step], {
      ...used,
      dollars: 0.25,
    }],
  ];
  for (const [lines, wanted] of runs) {
    const { usage, session, said } = transcriptOf(lines, EARLIER);
    assert.deepEqual(JSON.parse(JSON.stringify({ usage, session, said })), {
      usage: wanted,
      session: "s",
      said: "Grüße\n",
    });
  }
  assert.equal(transcriptOf([{ type: "init", session_id: "--yolo" }]).session, undefined);
});

Deno.test("a client's own errors tell a missing login from a limit, and both from bad work", () => {
  const causeOf = (lines, result = { exitCode: 1 }) => {
    return problemOf(lines, result)?.cause.split(":")[0];
  };
  const retry = { type: "system", subtype: "api_retry", error: "rate_limit", error_status: 429 };
  assert.equal(
    causeOf([{ type: "result", is_error: true, result: "Not logged in" }]),
    "is not logged in",
  );
  assert.equal(
    causeOf([{ type: "turn.failed", error: { message: "unexpected status 401 Unauthorized" } }]),
    "is not logged in",
  );
  assert.equal(
    causeOf([{ type: "error", error: { data: { message: "Overloaded", statusCode: 529 } } }]),
    "is rate-limited",
  );
  assert.equal(causeOf([retry], { stopped: "timeout" }), "is rate-limited");
  assert.equal(causeOf([retry, { type: "assistant", message }], { stopped: "timeout" }), undefined);
  assert.equal(
    causeOf([{ type: "text", part: { text: "Added the rate limit." } }], { exitCode: 0 }),
    undefined,
  );
});

Deno.test("each client's words for a limit, an outage and an expired login are known", () => {
  const kinds = {
    "You're out of extra usage": "limit",
    "Selected model is at capacity. Please try a different model.": "limit",
    "API Error: 500 Internal server error": "outage",
    "stream disconnected before completion": "outage",
    "Failed to authenticate. API Error: 401 OAuth token has expired.": "login",
    "Your access token could not be refreshed. Please log out and sign in again.": "login",
    "Prompt is too long": "unknown",
  };
  for (const [message, kind] of Object.entries(kinds)) {
    const lines = [{ type: "turn.failed", error: { message } }];
    assert.equal(problemOf(lines, { exitCode: 0 }).kind, kind, message);
  }
  const warning = { type: "item.completed", item: { type: "error", message: "No metadata" } };
  assert.equal(problemOf([warning], { stopped: "silence" }).kind, "outage");
  const mended = [{ type: "error", message: "Reconnecting" }, {
    type: "turn.completed",
    usage: {},
  }];
  assert.equal(problemOf(mended, { stopped: "silence" }), undefined);
});

Deno.test("the end of a limit is read from a client's words, in local time", () => {
  const ends = {
    "try again at 8:44 AM.": new Date(2027, 0, 2, 8, 44),
    "try again at 11:30 PM.": NOW,
    "try again at Jan 5th, 2027 12:05 AM.": new Date(2027, 0, 5, 0, 5),
    "resets 3am": new Date(2027, 0, 2, 3),
    "it will reset after 2h5m30s.": new Date(2027, 0, 2, 1, 35, 30),
    "try again in 1 day 2 hours": new Date(2027, 0, 3, 1, 30),
    "try again in a moment": undefined,
  };
  for (const [words, end] of Object.entries(ends)) {
    const error = { message: `You've hit your usage limit, ${words}` };
    assert.deepEqual(problemOf([{ type: "turn.failed", error }]).resetsAt, end, words);
  }
});

Deno.test("what Gemini has thought counts as output", () => {
  const stats = { total_tokens: 170, input_tokens: 100, output_tokens: 20 };
  const { usage } = transcriptOf([{ type: "result", stats }]);
  assert.deepEqual(usage, { inputTokens: 100, outputTokens: 70 });
});

Deno.test("where clients share a type of event, each line is read as its own client means it", () => {
  const lines = [
    [{ type: "tool_use", tool_name: "ls", parameters: { a: 1 } }, '> ls {"a":1}\n'],
    [{ type: "tool_use", part: { tool: "ls", state: { input: { a: 1 } } } }, '> ls {"a":1}\n'],
    [{ type: "error", message: "gone" }, "error: gone\n"],
    [{ type: "error", error: { name: "Gone" } }, "error: Gone (-)\n"],
    [{ type: "result", is_error: true, result: "gone" }, "error: gone\n"],
    [{ type: "result", stats: {}, error: { message: "gone" } }, "\nerror: gone\n"],
    [{ type: "tool_use" }, '{"type":"tool_use"}\n'],
  ];
  for (const [line, logged] of lines) assert.equal(transcriptOf([line]).tail, logged);
});

Deno.test("no preset bypasses permissions unless it is asked to", () => {
  for (const name of AGENT_NAMES) {
    const bypasses = (permissions) =>
      /bypass|yolo|--auto\b/.test(
        PRESETS[name].invoke({ permissions, server: ["stepwell"], commands: [] }).args.join(" "),
      );
    assert.deepEqual(["edit", "review", "bypass"].map(bypasses), [false, false, true], name);
  }
});

Deno.test("a budget is dollars unless it says otherwise", () => {
  const read = (text) => Object.values(readBudget(text) ?? {}).join(" ");
  assert.deepEqual(["20", "$0.5", "2M", "1.5k tokens", "900tokens", "0", "-1", "$2M"].map(read), [
    ...["20 dollars", "0.5 dollars", "2000000 tokens", "1500 tokens", "900 tokens", "", "", ""],
  ]);
});

Deno.test("an ID or a flag's value after work is not taken for a subcommand", () => {
  const commandOf = (line) => splitCommand(line.split(" "), CATALOG).entry?.command;
  const lines = [
    "work H2 H3",
    "work --watch --agent claude",
    "work --json logs H2",
    "work --tags status",
  ];
  assert.deepEqual(lines.map(commandOf), ["work", "work", "work logs", "work"]);
});

Deno.test("Codex may write to git's folder only where it is asked to commit", () => {
  const request = { permissions: "edit", server: ["stepwell"], commands: [] };
  const argsOf = (more) => PRESETS.codex.invoke({ ...request, ...more }).args.join(" ");
  assert.match(argsOf({ gitFolder: "/project/.git" }), /workspace-write --add-dir \/project\/.git/);
  assert.doesNotMatch(argsOf({}), /--add-dir/);
});
