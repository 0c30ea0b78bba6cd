interface Gesture {
  onMove(event: PointerEvent): void;
  /** Without an event, it was cancelled. */
  onEnd(event?: PointerEvent): void;
}

/** Below this many pixels, a press is a click. */
const SLACK = 4;

/** Follows a pressed pointer once it moves, until it is let go or Esc is pressed. */
export function followPointer(pressed: PointerEvent, { onMove, onEnd }: Gesture): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let state: "pressed" | "moving" | "ended" = "pressed";
  const end = (event?: PointerEvent) => {
    if (state === "moving") onEnd(event);
    state = "ended";
  };
  addEventListener("pointermove", (event) => {
    const distance = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
    if (state === "pressed" && distance >= SLACK) state = "moving";
    if (state === "moving") onMove(event);
  }, options);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    end();
  }, options);
  addEventListener("click", (event) => state === "ended" && event.stopPropagation(), options);
  addEventListener("pointercancel", () => {
    end();
    listening.abort();
  }, options);
  addEventListener("pointerup", (event) => {
    if (state !== "moving" && state !== "ended") return listening.abort();
    end(event);
    // The click that follows a drag comes first.
    setTimeout(() => listening.abort());
  }, options);
}
