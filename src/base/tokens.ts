/** JSON with its quotes and digits takes about 3.3 characters a token; this leaves a margin. */
const ASCII = 1 / 2.4;

/**
 * What a text costs a model at most, in tokens, as measured with OpenAI's and Anthropic's published
 * tokenizers. In a script that they know less well, each byte of UTF-8 may be a token.
 */
export function tokenCost(text: string): number {
  let cost = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    cost += code < 0x80 ? ASCII : costBeyondAscii(code);
  }
  return cost;
}

/** What a value costs as JSON. */
export function jsonCost(value: unknown): number {
  return tokenCost(JSON.stringify(value) ?? "");
}

function costBeyondAscii(code: number): number {
  const isIn = (first: number, last: number) => first <= code && code <= last;
  // Latin, Greek and Cyrillic; Hebrew and Arabic.
  if (code < 0x500 || isIn(0x590, 0x6ff)) return 1.3;
  // Japanese kana, the common Chinese characters, and Korean.
  if (isIn(0x3000, 0x30ff) || isIn(0x4e00, 0x9fff) || isIn(0xac00, 0xd7af)) return 1.7;
  // Each half of a surrogate pair stands for two of its four bytes.
  return code < 0x800 || isIn(0xd800, 0xdfff) ? 2 : 3;
}
