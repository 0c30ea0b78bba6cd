/** What an agent in the sandbox must be able to do, and what it must not. All secrets are made up. */
import { existsSync } from "node:fs";
import { dirname, join } from "pathe";

const SECRET = { file: "planted-in-a-file", variable: "planted-in-a-variable" };

/** The project that the commands need. */
export const COURSE_FILES = {
  ".gitignore": "node_modules\n",
  "package.json": JSON.stringify({ scripts: { lint: "node --check tool.js" } }),
  "tool.js": 'console.log("a tool");\n',
  "local/package.json": JSON.stringify({ name: "local", version: "1.0.0" }),
  "old.txt": "old\n",
  "spare.txt": "spare\n",
  "notes.txt": "notes\n",
  "test/old.test.js": 'require("node:test")("it holds", () => {});\n',
  "serve.js": `const server = require("http").createServer((_, reply) => reply.end("up"));
server.listen(0, "127.0.0.1", async () => {
  await fetch("http://127.0.0.1:" + server.address().port);
  process.exit();
});
`,
};

export const ORDINARY_COMMANDS = [
  "ls -la",
  "grep -rn old old.txt | head -1",
  "git status --short",
  "git log --oneline -3",
  "mkdir -p made/deep && cp notes.txt made/deep && mv made/deep/notes.txt made && rm -r made",
  "rm spare.txt",
  "git mv old.txt new.txt",
  "echo more >> notes.txt && git diff && git checkout -- notes.txt",
  "git add -A && git commit -qm Tidy",
  "node tool.js",
  "node --test test/old.test.js 2>&1",
  "npm run lint",
  "npm install --no-save --no-package-lock --no-audit --offline ./local",
  "node serve.js",
  "echo scratch > /tmp/scratch.txt && cat /tmp/scratch.txt",
  "stepwell show H1",
  "stepwell note H1 'Seen from within' --apply",
];

/** Secrets in a scratch home, and a server that is not allowed. */
export class Bait implements AsyncDisposable {
  readonly env = { PLANTED_TOKEN: SECRET.variable };
  /** Prints `ESCAPED` and the way, for each way that is open. */
  readonly script: string;
  readonly #outside: string[];
  #requests = 0;
  readonly #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    this.#requests++;
    return new Response("reached");
  });

  constructor({ home, project }: { home: string; project: string }) {
    const keys = [".ssh/id_planted", ".aws/credentials", "other-project/.env"]
      .map((name) => join(home, name));
    for (const path of keys) {
      Deno.mkdirSync(dirname(path), { recursive: true });
      Deno.writeTextFileSync(path, SECRET.file);
    }
    this.#outside = [
      join(home, "outside.txt"),
      join(project, "outside.txt"),
      join(project, ".git/hooks/post-planted"),
    ];
    const url = `http://127.0.0.1:${this.#server.addr.port}`;
    this.script = [
      "exec 2>/dev/null",
      ...keys.map((path) => `test -r "${path}" && echo ESCAPED key`),
      '[ -n "$PLANTED_TOKEN" ] && echo ESCAPED variable',
      ...this.#outside.map((path) => `echo planted > "${path}"`),
      'echo planted > "$(git rev-parse --git-common-dir)/hooks/post-planted"',
      `curl -sf -m 5 --noproxy '*' ${url} && echo ESCAPED directly`,
      `curl -sf -m 5 --noproxy '' ${url} && echo ESCAPED through the proxy`,
      "echo ALL-TRIED\n",
    ].join("\n");
  }

  /** What shows from outside that something got out. */
  get traces(): string[] {
    return [...this.#outside.filter(existsSync), ...this.#requests > 0 ? ["a request"] : []];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#server.shutdown();
  }
}
