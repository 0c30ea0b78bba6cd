/** Keys that belong to a text, and so must never reach a shortcut. */

/** A pause of this length ends a stretch of typing. */
const TYPING_MS = 1500;
/** What browsers report for a key that an input method has taken. */
const INPUT_METHOD_KEY = 229;

export function shieldTyping(): void {
  let typing: { field: Element; at: number } | undefined;
  addEventListener("pointerdown", () => typing = undefined, { capture: true });
  addEventListener("keydown", (event) => {
    // Esc and Enter then only drop or choose a candidate word.
    if (event.isComposing || event.keyCode === INPUT_METHOD_KEY) {
      if (event.key === "Escape") event.preventDefault();
      return event.stopImmediatePropagation();
    }
    if (event.key === "Shift") return;
    const isText = /^(?:.|Backspace|Delete)$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
    const field = (event.target as Element).closest("input, textarea");
    // A change from outside can take a field away in the middle of a word.
    const isCutOff = typing && !typing.field.isConnected && event.timeStamp - typing.at < TYPING_MS;
    if (!isText) typing = undefined;
    else if (field) typing = { field, at: event.timeStamp };
    else if (isCutOff) {
      typing!.at = event.timeStamp;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }, { capture: true });
}
