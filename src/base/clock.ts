/** Times of day as people write them, in the local zone. */

const DAY_MS = 24 * 3600 * 1000;

/** The first moment after `now` at which the clock shows a time such as `7:00` or `8:44 PM`. */
export function nextClockTime(text: string, now: Date): Date | undefined {
  const [, hour, minute, half] = /^(\d\d?)(?::([0-5]\d))?\s*(?:([ap])m)?$/i.exec(text.trim()) ?? [];
  if (!(minute || half) || Number(hour) > (half ? 12 : 23)) return undefined;
  const hours = half ? Number(hour) % 12 + (half.toLowerCase() === "p" ? 12 : 0) : Number(hour);
  const on = (day: number) =>
    new Date(now.getFullYear(), now.getMonth(), day, hours, Number(minute ?? 0));
  return on(now.getDate()) > now ? on(now.getDate()) : on(now.getDate() + 1);
}

/** A coming moment, with its date if the time alone would be taken for an earlier one. */
export function clockText(time: Date, now: Date): string {
  const clock = time.toTimeString().slice(0, 8).replace(/:00$/, "");
  const isSoon = time.getTime() - now.getTime() < DAY_MS;
  return isSoon ? clock : `${time.toDateString().slice(0, 10)}, ${clock}`;
}
