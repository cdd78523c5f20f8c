// A log is followed by asking again for what is newer, so that no reader holds a connection open.
import { stripVTControlCharacters } from 'node:util';

export const MAX_LINES = 500;
export const MAX_BYTES = 1 << 20;
const MAX_LINE_LENGTH = 4096;
const TIMESTAMP = '\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?(?:Z|[+-]\\d\\d:\\d\\d)';
export const TIMESTAMP_PATTERN = `^${TIMESTAMP}$`;
const STAMPED = new RegExp(`^(${TIMESTAMP}) (.*)$`, 's');

export interface LogLine {
  /** Absent from what the kubelet says itself, such as that the log is gone. */
  readonly at?: string;
  readonly text: string;
}

/** The API takes whole seconds. */
export const secondOf = (at: string): string => at.replace(/\.\d+/, '');

/** In nanoseconds, which a Date would drop. A kubelet writes times in its node's zone. */
const instantOf = (at: string) =>
  BigInt(Date.parse(secondOf(at)) || 0) * 1_000_000n + BigInt((/\.(\d+)/.exec(at)?.[1] ?? '').padEnd(9, '0'));

function lineOf(raw: string): LogLine {
  const [, at, rest = raw] = STAMPED.exec(raw) ?? [];
  const text = stripVTControlCharacters(rest.slice(0, MAX_LINE_LENGTH)).replace(/\r$/, '');
  return { at, text: rest.length > MAX_LINE_LENGTH ? `${text}...` : text };
}

/** Of a member's reply, the lines that are newer than `after`, and whether some may be missing before them. */
export function linesAfter(reply: string, after: string | undefined): { lines: LogLine[]; skipped: boolean } {
  const raw = reply.split('\n');
  const isCutShort = Buffer.byteLength(reply) >= MAX_BYTES && raw.length > 1;
  // What is cut short comes whole with the next request.
  if (raw.at(-1) === '' || isCutShort) raw.pop();
  const all = raw.slice(-MAX_LINES).map(lineOf);
  const lines = after ? all.filter(({ at }) => at && instantOf(at) > instantOf(after)) : all;
  return { lines, skipped: lines.length === MAX_LINES };
}
