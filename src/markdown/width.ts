const JOINER = 0x200d;
const EMOJI_STYLE = 0xfe0f;
const EAST_ASIAN =
  /[\u1100-\u115f\u2e80-\u303e\u3041-\u3247\u3250-\ua4cf\ua960-\ua97f\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\ud840-\ud8bf]/;

/**
 * The columns that `text` takes in a terminal. The `string-width` package gives the same figures,
 * and the tests compare the two, but it takes longer to load than a whole command.
 */
export function displayWidth(text: string): number {
  if (!/[^ -~]/.test(text)) return text.length;
  let total = 0;
  let lastWidth = 0;
  let lastCode = 0;
  for (const character of text) {
    const code = character.codePointAt(0)!;
    if (code === EMOJI_STYLE && lastWidth === 1) {
      total++;
      lastWidth = 2;
    } else if (code >= 0x20 && code < 0x7f) {
      total += lastWidth = 1;
    } else if (!(lastCode === JOINER && lastWidth === 2) && !isZeroWidth(character)) {
      total += lastWidth = isWide(character) ? 2 : 1;
    }
    lastCode = code;
  }
  return total;
}

/** Letters, signs and icons are ruled out first, because the full pattern is slow to compile. */
function isZeroWidth(character: string): boolean {
  return !/^[\xae-\u02ff\u2010-\u2027\u2190-\u2bff\ud83d]/.test(character) &&
    /[\p{Mn}\p{Me}\p{Cf}\p{Cc}\p{Emoji_Modifier}]/u.test(character);
}

function isWide(character: string): boolean {
  // What every listing holds is settled first, for the same reason.
  if (character < "\u1100" || "—…█░→".includes(character)) return false;
  return "🔴🟠🟡🟢🔵⬜🔄✅⛔".includes(character) || EAST_ASIAN.test(character) ||
    // A flag is two of the letters that are left out here.
    /(?!\p{RI})\p{Emoji_Presentation}/u.test(character);
}
