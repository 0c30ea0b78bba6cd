/** As in Markdown, it ends at as many backticks as began it. It keeps to one line. */
const CODE_SPAN = /(?<!`)(`+)([^`\n].*?)(?<!`)\1(?!`)/;

/** Parts a text into prose and code. A backtick that opens or closes nothing stays prose. */
export function codeSpans(text: string): { text: string; isCode: boolean }[] {
  // Each span leaves three parts: the prose before it, its backticks and its content.
  return text.split(CODE_SPAN).flatMap((part, at) => {
    if (at % 3 === 1 || part === "") return [];
    const isCode = at % 3 === 2;
    return { text: isCode ? part.replace(/^ (.+) $/, "$1") : part, isCode };
  });
}
