import { defineOperation } from "../../operations/operation.ts";
import { choice } from "../../operations/params.ts";
import { bashScript } from "./bash.ts";
import { commandTree } from "./command_tree.ts";
import { fishScript } from "./fish.ts";
import { zshScript } from "./zsh.ts";

const WRITERS = { bash: bashScript, zsh: zshScript, fish: fishScript };

export const operation = defineOperation({
  summary: "Print the script that completes commands and flags in your shell.",
  details: "Save it where your shell looks for completions, and again after an upgrade.",
  examples: [
    "stepwell completions bash > ~/.local/share/bash-completion/completions/stepwell",
    "stepwell completions zsh > ~/.zfunc/_stepwell",
    "stepwell completions fish > ~/.config/fish/completions/stepwell.fish",
  ],
  effect: "read",
  root: "none",
  params: { shell: choice("The shell", { values: ["bash", "zsh", "fish"] }) },
  positionals: ["shell"],

  async run({ shell }, { catalog }): Promise<{ script: string }> {
    return { script: WRITERS[shell](await commandTree(catalog)) };
  },

  render: ({ script }) => script,
});
