/** Lets a scripted agent work on a copy of the demo, so that the Work page has something to show. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "pathe";
import { run } from "../support/programs.ts";

const FILES = {
  "src/mail/send.js": `import { smtp } from "./smtp.js";

export async function send(message) {
  await smtp.deliver(message);
}
`,
  "tests/clean.sh": "! grep -r FIXME src\n",
  ".stepwell/pipeline.yaml": `version: 1
required: [tests]
steps:
  - name: tests
    run: for test in tests/*.sh; do sh $test || exit; done
    output: text
`,
};

const AGENT = `
echo "Reading the brief for $STEPWELL_ITEM"
case $STEPWELL_ITEM in
  H5)
    cat > src/mail/send.js <<'END'
import { outbox } from "./outbox.js";

/** Returns at once. A worker delivers the message later. */
export async function send(message) {
  await outbox.add({ message, attempts: 0 });
}
END
    cat > src/mail/outbox.js <<'END'
import { table } from "../db.js";

export const outbox = table("outbox");
END
    echo 'grep -q outbox.add src/mail/send.js' > tests/outbox.sh
    echo "Mail now goes into an outbox table, so checkout no longer waits for the server." ;;
  L3) echo "// FIXME $STEPWELL_ATTEMPT" > src/unsure.js ;;
  M6) "$@" note M6 "Should a member be charged for damage at once, or only once a volunteer has seen the tool?" --ask -y ;;
  *)
    echo "export {};" > "src/$STEPWELL_ITEM.js"
    echo "test -e src/$STEPWELL_ITEM.js" > "tests/$STEPWELL_ITEM.sh" ;;
esac
`;

/** Leaves one item landed, one blocked, one with a question and one parked. It needs a POSIX shell. */
export async function workOnDemo(stepwell: readonly string[], cwd: string): Promise<void> {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const agent = join(cwd, "../agent.sh");
  writeFileSync(agent, AGENT);
  const place = { cwd, env: { STEPWELL_WORKTREES: join(cwd, "../worktrees") } };
  await commitAll(cwd);
  const work = [
    ...stepwell,
    "work",
    "--command",
    ["sh", agent, ...stepwell].map((word) => `"${word}"`).join(" "),
    "--apply",
  ];
  await run([...work, "L2"], place);
  // It exits with 1, since these items end up blocked.
  await run([...work, "L3", "M6"], place).catch(() => {});
  await run([...work, "H5", "--review", "human"], place);
}

/** Makes the folder a repository with one commit. */
export async function commitAll(cwd: string): Promise<void> {
  const gitSteps = [
    "init -b main",
    "config user.name Ada",
    "config user.email ada@example.invalid",
    "add --all",
    "commit --no-gpg-sign -m Start",
  ];
  for (const args of gitSteps) await run(["git", ...args.split(" ")], { cwd });
}
