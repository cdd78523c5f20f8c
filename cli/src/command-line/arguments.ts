// Takes a command line as kubectl would, and gives it as commander wants it.
import type { Command, Option } from 'commander';

interface Split {
  readonly words: readonly string[];
  readonly flags: readonly string[];
}

const optionFor = ({ options }: Command, flag: string): Option | undefined =>
  options.find(({ short, long }) => flag === short || flag === long);

/** `-An=shop` is `-A -n=shop`, and `-nshop` is `-n=shop`. */
function unbundled(command: Command, argument: string): string[] {
  const [, flag = '', rest = ''] = /^(-[^-])([^=].*)$/s.exec(argument) ?? [];
  const option = optionFor(command, flag);
  if (!option) return [argument];
  return option.isBoolean() ? [flag, ...unbundled(command, `-${rest}`)] : [`${flag}=${rest}`];
}

function spelledOut(command: Command, argument: string): string[] {
  const [, flag = '', value = ''] = /^([^=]+)=(.*)$/s.exec(argument) ?? [];
  const option = optionFor(command, flag);
  if (!option?.long) return [argument];
  if (option.isBoolean() && /^(true|false)$/.test(value)) return value === 'true' ? [flag] : [];
  return [`${option.long}=${value}`];
}

/** Which arguments are flags, or their values, if they are meant for this command. */
function splitFor(command: Command, given: readonly string[]): Split {
  const [words, flags, rest]: [string[], string[], string[]] = [[], [], [...given]];
  for (let next = rest.shift(); next !== undefined; next = rest.shift()) {
    if (next === '--') return { words, flags: [...flags, next, ...rest] };
    if (!/^-./.test(next)) {
      words.push(next);
      continue;
    }
    const parts = unbundled(command, next);
    const { required, optional } = optionFor(command, parts.at(-1) ?? '') ?? {};
    // Before the command is named, what follows a flag that can stand alone is that name.
    const hasValue = required === true || (optional === true && words.length > 0 && !/^-./.test(rest[0] ?? ''));
    flags.push(...parts.flatMap((part) => spelledOut(command, part)), ...(hasValue ? rest.splice(0, 1) : []));
  }
  return { words, flags };
}

const leavesOf = (command: Command, path: readonly string[] = []): { command: Command; path: readonly string[] }[] =>
  command.commands.length === 0
    ? [{ command, path }]
    : command.commands.flatMap((one) => leavesOf(one, [...path, one.name()]));

/** Flags may come before the command, and `-n=shop` and `--wait=true` mean what they do to kubectl. */
export function normalizeArguments(root: Command, given: readonly string[]): string[] {
  const [meant] = leavesOf(root)
    .map(({ command, path }) => ({ path, ...splitFor(command, given) }))
    .filter(({ path, words }) => path.every((name, index) => words[index] === name))
    // In `-n up status`, `up` would be the command only by leaving `-n` unknown and `status` over.
    .sort((a, b) => a.words.length - b.words.length);
  return meant ? [...meant.words, ...meant.flags] : [...given];
}
