import { messageOf } from '@flotilla/base';
import { InvalidArgumentError, Option } from 'commander';
import { parseMilliseconds } from './parsers.ts';

/** `--data-dir <dir>` is also `FLOTILLA_DATA_DIR`. */
const variableFor = (usage: string) =>
  `FLOTILLA_${/--(\S+)/.exec(usage)?.[1]?.toUpperCase().replaceAll('-', '_') ?? ''}`;

/** A flag that is also a `FLOTILLA_*` variable. */
export function flag(usage: string, description: string, parse?: (text: string) => unknown): Option {
  const option = new Option(usage, description).env(variableFor(usage));
  if (!parse) return option;
  return option.argParser((text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  });
}

/** Its value is in milliseconds. */
export const durationFlag = (name: string, description: string, defaultMs: number): Option =>
  flag(`${name} <duration>`, description, parseMilliseconds).default(
    defaultMs,
    defaultMs % 60_000 === 0 ? `${defaultMs / 60_000}m` : `${defaultMs / 1000}s`,
  );

export const repeatedFlag = (usage: string, description: string): Option =>
  flag(usage, `${description}; may be repeated`).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    value,
  ]);
