/** Checks that bytes are one JSON value without building it, which takes many times their size. */

const [QUOTE, BACKSLASH, COMMA, COLON] = [0x22, 0x5C, 0x2C, 0x3A];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5B, 0x5D, 0x7B, 0x7D];
const WORD = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)$/;
const ESCAPE = /^(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/;

/** The offset of the first byte that is out of place, or `undefined` if none is. */
export function jsonFaultAt(bytes: Uint8Array): number | undefined {
  let at = 0;
  /** The closing bracket of each list and object that is open. */
  const closers: number[] = [];
  const peek = () => {
    while (isSpace(bytes[at])) at++;
    return bytes[at];
  };
  const skip = (byte: number) => peek() === byte && ++at > 0;
  const skipText = () => {
    if (!skip(QUOTE)) return false;
    for (; (bytes[at] ?? 0) >= 0x20 && bytes[at] !== QUOTE; at++) {
      if (bytes[at] === BACKSLASH && !ESCAPE.test(asciiOf(bytes, ++at, at + 5))) return false;
    }
    return bytes[at] === QUOTE && ++at > 0;
  };
  const skipWord = () => {
    let end = at;
    while (end < bytes.length && !endsWord(bytes[end]!)) end++;
    return WORD.test(asciiOf(bytes, at, end)) && (at = end) > 0;
  };

  while (true) {
    if (closers.at(-1) === CLOSE_OBJECT && !(skipText() && skip(COLON))) return at;
    const closer = skip(OPEN_LIST) ? CLOSE_LIST : skip(OPEN_OBJECT) ? CLOSE_OBJECT : undefined;
    if (closer && !skip(closer)) {
      closers.push(closer);
      continue;
    }
    if (!closer && !(peek() === QUOTE ? skipText() : skipWord())) return at;
    while (closers.length > 0 && skip(closers.at(-1)!)) closers.pop();
    if (closers.length === 0) return peek() === undefined ? undefined : at;
    if (!skip(COMMA)) return at;
  }
}

export function isSpace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === 0x0A || byte === 0x0D || byte === 0x09;
}

function endsWord(byte: number): boolean {
  return isSpace(byte) || byte === COMMA || byte === CLOSE_LIST || byte === CLOSE_OBJECT;
}

/** No number is so long that its first thousand digits do not tell. */
function asciiOf(bytes: Uint8Array, start: number, end: number): string {
  let text = "";
  for (let at = start; at < end && at < start + 1000; at++) text += String.fromCharCode(bytes[at]!);
  return text;
}
