import type { Argument, Command, Option } from 'commander';

/** All that `--help` says of a command, and what runs it. */
export interface CommandSpec {
  /** Its name and its arguments, such as `join <name>`. */
  readonly usage: string;
  readonly description: string;
  /** Arguments that `usage` cannot express, such as one with choices. */
  readonly arguments?: readonly Argument[];
  readonly flags?: readonly Option[];
  /** Each is what follows the command's name. */
  readonly examples: readonly string[];
  /** Takes the arguments, and then the flags' values. */
  readonly run?: Parameters<Command['action']>[0];
  readonly subcommands?: readonly CommandSpec[];
}

/** By their heading in `--help`. */
export type CommandGroups = Readonly<Record<string, readonly CommandSpec[]>>;

const fullNameOf = (command: Command): string =>
  command.parent ? `${fullNameOf(command.parent)} ${command.name()}` : command.name();

export function addCommand(parent: Command, spec: CommandSpec): void {
  const command = parent.command(spec.usage).description(spec.description);
  for (const argument of spec.arguments ?? []) command.addArgument(argument);
  for (const option of spec.flags ?? []) command.addOption(option);
  for (const subcommand of spec.subcommands ?? []) addCommand(command, subcommand);
  if (spec.run) command.action(spec.run);
  const examples = spec.examples.map((example) => `  ${fullNameOf(command)} ${example}`.trimEnd());
  command.addHelpText('after', ['\nExamples:', ...examples].join('\n'));
}
