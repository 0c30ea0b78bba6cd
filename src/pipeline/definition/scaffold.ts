/** The pipeline that `init` writes. It needs no tool, and runs in the shell of every platform. */
export function scaffold(testCommand = "npm test"): string {
  return `# Run it with \`stepwell pipeline run\`.
# A step is any command. It reads JSON on stdin and prints JSON, or text with \`output: text\`.
version: 1
# The steps that must pass before any item is done.
# required: [tests]
# prettier-ignore
steps:
  - name: hello
    run: echo hello from stepwell
    output: text
    assert:
      - { name: greets, expr: "$contains(stdout, 'hello')" }

  # An item with \`- **Check:** tests\` can be finished only once this has passed on the present files.
  # - name: tests
  #   run: ${testCommand}
  #   needs: []
  #   output: text

  # One unit for each element of the previous step's \`documents\`, cached until its script,
  # its element or $MODEL changes.
  # - name: summarize
  #   run: python3 steps/summarize.py
  #   each: documents
  #   inputs: [steps/summarize.py]
  #   env: [MODEL]
  #   timeout: 60
`;
}
