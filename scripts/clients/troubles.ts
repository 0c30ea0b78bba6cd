/** What goes wrong with a model's service in a night, as each maker's server words it. */
import type { AgentName } from "./agents.ts";

/** How far off the end of the usage limit lies. */
const LIMIT_SECONDS = 30;

export const TROUBLES = {
  "a usage limit": usageLimit,
  "an overload": overload,
  "a dropped connection": droppedConnection,
  "no answer": () => eventStream(new ReadableStream()),
} satisfies Record<string, (agent: AgentName) => Response>;

function usageLimit(agent: AgentName): Response {
  const end = Math.ceil(Date.now() / 1000) + LIMIT_SECONDS;
  const errors = {
    claude: { type: "rate_limit_error", message: "This request would exceed your limit." },
    codex: { type: "usage_limit_reached", message: "Limit reached", resets_at: end },
    gemini: {
      code: 429,
      status: "RESOURCE_EXHAUSTED",
      message: `You have exhausted your capacity. Your quota will reset after ${LIMIT_SECONDS}s.`,
    },
    opencode: { type: "rate_limit_error", message: "This request would exceed your limit." },
  };
  const headers = {
    // An hour, so that no client waits it out by itself.
    "retry-after": "3600",
    "anthropic-ratelimit-unified-status": "rejected",
    "anthropic-ratelimit-unified-reset": String(end),
    "anthropic-ratelimit-unified-representative-claim": "five_hour",
  };
  return Response.json({ type: "error", error: errors[agent] }, { status: 429, headers });
}

function overload(agent: AgentName): Response {
  const [status, error] = agent === "codex"
    ? [503, { code: "server_is_overloaded", message: "The server is overloaded." }]
    : agent === "gemini"
    ? [503, { code: 503, status: "UNAVAILABLE", message: "The model is overloaded." }]
    : [529, { type: "overloaded_error", message: "Overloaded" }];
  return Response.json({ type: "error", error }, { status });
}

/** The answer begins, and breaks off within its first event. */
function droppedConnection(): Response {
  return eventStream(
    new ReadableStream({
      start(body) {
        body.enqueue(new TextEncoder().encode('data: {"type":'));
        setTimeout(() => body.error(new Error("The connection is dropped on purpose")), 100);
      },
    }),
  );
}

function eventStream(body: ReadableStream): Response {
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}
