// Commands, arguments, flags and variables, as `--help` and the errors of the command line show them.
import { flotilla } from '../../support/flotilla.ts';

/** The entries under each heading, as a term and its description. */
function sectionsOf(help) {
  const unwrapped = help.replaceAll(/\n {3,}/g, ' ');
  return [...unwrapped.matchAll(/^(\S.*):\n((?: {2}.*\n)+)/gm)].map(([, heading, body]) => ({
    heading,
    entries: body
      .trimEnd()
      .split('\n')
      .map((line) => line.trim().split(/ {2,}/)),
  }));
}

/** A default that is told in words counts only where it is a value, such as `sub` or `scheduler 5444`. */
function defaultsIn(description) {
  const declared = /[( ]default: ("[^"]*"|[^\s,]+), env: /.exec(description)?.[1];
  if (declared) return [declared];
  const told = /\(default: ([^)]*)\)/.exec(description)?.[1].split(', ') ?? [];
  return told.filter((part) => /^\S+( \d+)?$/.test(part));
}

function choicesIn(description) {
  const list = /choices: ((?:"[^"]*"(?:, )?)+)/.exec(description) ?? /^one of ([\w, ]+)/.exec(description);
  return list?.[1].match(/[\w-]+/g) ?? [];
}

function describeFlag(command, [term, description = '']) {
  const [, short, long, value = 'no value'] = /^(?:(-\w), )?(--[\w-]+)(?: (.+))?$/.exec(term);
  const variable = /env: (\w+)/.exec(description)?.[1];
  return [
    `takes ${value}`,
    short && `short ${short}`,
    variable && `variable ${variable}`,
    description.includes('may be repeated') && 'may be repeated',
    ...defaultsIn(description).map((one) => `default ${one}`),
    ...choicesIn(description).map((one) => `accepts ${one}`),
  ]
    .filter(Boolean)
    .map((fact) => `${command} ${long} ${fact}`);
}

/** The help does not mark them. A missing flag is reported before an unknown one, and either way nothing runs. */
async function requiredFlags(outputOf, path, found = []) {
  const error = await outputOf(...path, ...found.map((flag) => `${flag}=unused`), '--no-such-flag');
  const flag = /required option '[^']*?(--[\w-]+)/.exec(error)?.[1];
  return flag ? requiredFlags(outputOf, path, [...found, flag]) : found;
}

function describeArguments(command, help) {
  const usage = /^Usage: .*/.exec(help)[0];
  const all = usage.match(/<[^>]+>|\[(?!options|command)[^\]]+\]/g) ?? [];
  return all.flatMap((argument, index) => [
    `${command} takes argument ${index + 1}`,
    ...(argument.includes('...') ? [`${command} argument ${index + 1} may be repeated`] : []),
    ...(argument.startsWith('<') ? [`${command} requires argument ${index + 1}`] : []),
  ]);
}

async function describeCommand(outputOf, path) {
  const [command, help] = [['flotilla', ...path].join(' '), await outputOf(...path, '--help')];
  const lines = [command, ...describeArguments(command, help)];
  for (const { heading, entries } of sectionsOf(help)) {
    if (heading === 'Examples' || heading === 'Arguments') continue;
    for (const entry of entries) {
      const [name] = entry[0].split(/[ |]/);
      if (name.startsWith('-')) lines.push(...describeFlag(command, entry));
      else if (name !== 'help') lines.push(...(await describeCommand(outputOf, [...path, name])));
    }
  }
  return [...lines, ...(await requiredFlags(outputOf, path)).map((flag) => `${command} requires ${flag}`)];
}

export async function describeCommands(executable) {
  // A variable would stand in for a required flag.
  const unset = Object.keys(process.env).flatMap((name) => (name.startsWith('FLOTILLA_') ? [[name, undefined]] : []));
  async function outputOf(...args) {
    const { exit, output } = flotilla(args, Object.fromEntries(unset), [], executable);
    await exit;
    return output();
  }
  const refusal = await outputOf('serve', '--redis=unused', 'no-such-service');
  const services = /Allowed choices are (.*)\./.exec(refusal)?.[1].split(', ') ?? [];
  return [...(await describeCommand(outputOf, [])), ...services.map((name) => `flotilla serve accepts ${name}`)];
}
