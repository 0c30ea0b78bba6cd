import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { isWindows, Project, run } from "../support/project.ts";

/** What is typed before Tab, and what is then offered. */
const CASES = {
  "stepwell plan-": ["plan-phase"],
  "stepwell setup c": ["claude", "codex", "cursor"],
  "stepwell --root status setup claude --rem": ["--remove"],
  "stepwell add --priority h": ["high"],
  "stepwell completions z": ["zsh"],
  "stepwell status --root so": ["some folder"],
};

/** Each prints the candidates for `$LINE`, one to a line. */
const DRIVERS = {
  bash: `source ./script; COMP_WORDS=($LINE); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _stepwell; printf '%s\\n' "\${COMPREPLY[@]}"`,
  fish: "source ./script; complete -C $LINE",
  // zsh completes only on a terminal. There, compadd is wrapped so as to note what matches.
  zsh: `zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'autoload -U compinit; compinit -u -D; source ./script; bindkey % kill-whole-line'
    zpty -w shell 'compadd() { local -a m; (( \${@[(I)-[ADO]]} )) || builtin compadd -O m "$@"; print -rl -- $m >>found; builtin compadd "$@" }'
    zpty -w shell "$LINE"$'\\t''%exit'
    while zpty -r shell >/dev/null; do :; done; cat found`,
};

for (const [shell, driver] of Object.entries(DRIVERS)) {
  const ignore = isWindows || spawnSync(shell, ["-c", "true"]).status !== 0;
  Deno.test(`${shell} completes commands, flags and values`, { ignore }, async () => {
    const { script } = await new Project().call("completions", { shell });
    await Promise.all(
      Object.entries(CASES).map(async ([LINE, expected]) => {
        const { root } = Project.of({ script, "some folder/file": "", "some.txt": "" });
        const env = { LINE, HOME: new Project().root, TERM: "dumb" };
        const signal = AbortSignal.timeout(60_000);
        const { stdout, stderr } = await run(shell, ["-c", driver], { cwd: root, env, signal });
        const offered = stdout.split("\n").map((line) => line.replace(/\/?(\t.*)?$|\\/g, ""));
        assert.deepEqual([...new Set(offered.filter(Boolean))].sort(), expected, LINE + stderr);
      }),
    );
  });
}
