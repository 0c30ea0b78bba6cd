/** Finds the end of a limit in a client's words. */
import { nextClockTime } from "../../base/clock.ts";

/** Clients round to the minute, so a time that has only just passed is not tomorrow's. */
const JUST_PASSED_MS = 3600 * 1000;
const SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

const MOMENT =
  /(?:try again|resets?)(?: at| on)? (?:(\w{3})\w* (\d\d?)(?:st|nd|rd|th)?,? (?:(\d{4}),? )?(?:at )?)?(\d\d?(?::\d\d)?\s?[ap]m|\d\d?:\d\d)/i;
const SPAN = /(?:try again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+[ ,]*(?:and )?)+)/i;

/** Reads "try again at 8:44 AM", "resets Jan 3rd, 2027 8:44 AM" or "retry in 2h5m", in local time. */
export function resetTimeIn(text: string, now: Date): Date | undefined {
  const [, month, day, year = now.getFullYear(), clock] = MOMENT.exec(text) ?? [];
  if (clock) {
    const start = month
      ? Date.parse(`${month} ${day}, ${year}`) - 1
      : now.getTime() - JUST_PASSED_MS;
    return Number.isNaN(start) ? undefined : nextClockTime(clock, new Date(start));
  }
  const parts = [...(SPAN.exec(text)?.[1] ?? "").matchAll(/([\d.]+) ?(ms|[smhd])/gi)];
  const seconds = parts.reduce(
    (total, [, amount, unit]) => total + Number(amount) * SECONDS[unit!.toLowerCase()]!,
    0,
  );
  return seconds > 0 ? new Date(now.getTime() + seconds * 1000) : undefined;
}
