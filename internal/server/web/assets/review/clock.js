// A time on the race clock, as a steward types it.

/**
 * Reads seconds, `12:34` or `1:02:03`, with any decimals. It gives undefined for anything else.
 * @param {string} text
 */
export function parseClock(text) {
  const time = text.trim().replace(",", ".");
  if (!/^\d+(:[0-5]?\d){0,2}(\.\d+)?$/.test(time)) return undefined;
  return Math.round(1000 * time.split(":").reduce((seconds, part) => 60 * seconds + Number(part), 0));
}
