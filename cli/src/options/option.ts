import { messageOf } from '@flotilla/base';
import { parseMilliseconds, variableFor } from '@flotilla/runtime';
import { InvalidArgumentError, Option } from 'commander';

/** A flag that is also a `FLOTILLA_*` variable. */
export function option(flags: string, description: string, parse?: (text: string) => unknown): Option {
  const made = new Option(flags, description).env(variableFor(/--\S+/.exec(flags)?.[0] ?? ''));
  if (!parse) return made;
  return made.argParser((text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  });
}

export const duration = (flag: string, description: string, milliseconds: number): Option =>
  option(`${flag} <duration>`, description, parseMilliseconds).default(
    milliseconds,
    milliseconds % 60_000 === 0 ? `${milliseconds / 60_000}m` : `${milliseconds / 1000}s`,
  );
