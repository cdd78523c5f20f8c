import { FlotillaError, Scope, systemEnvironment } from '@flotilla/base';
import { type Operation, OPERATIONS } from '@flotilla/kinds/customization';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag } from '../../command-line/flag.ts';
import { parseCount } from '../../command-line/parsers.ts';
import { readDocuments } from '../../files/documents.ts';
import { newScriptPool } from '../../process/script-pool.ts';
import { fileFlags } from '../flags.ts';
import { check } from './check.ts';
import { execute, type InputOptions } from './execute.ts';

interface InterpretOptions extends InputOptions {
  readonly filename?: readonly string[];
  readonly recursive?: boolean;
  readonly operation?: string;
  readonly check?: boolean;
}

const refuse = (message: string) => new FlotillaError('BadRequest', message);

function operationNamed(name: string | undefined): Operation {
  if (!name) throw refuse('operation is not set for executing');
  const operation = OPERATIONS.find((one) => one.toLowerCase() === name.toLowerCase());
  if (!operation) throw refuse(`operation ${name} is not supported. Use one of: ${OPERATIONS.join(', ')}`);
  return operation;
}

async function interpret(options: InterpretOptions): Promise<void> {
  const { filename: sources = [] } = options;
  if (options.check && sources.length === 0) throw refuse('--check needs the customizations, by -f');
  const operation = options.check ? undefined : operationNamed(options.operation);
  const documents = await readDocuments(sources, options);
  if (sources.length > 0 && documents.length === 0) throw refuse(`there is nothing in ${sources.join(', ')}`);

  const host = { pool: newScriptPool(console.error), clock: systemEnvironment.clock, signal: new Scope().signal };
  try {
    const hasPassed = await (operation ? execute(operation, documents, options, host) : check(documents, host));
    if (!hasPassed) process.exitCode = 1;
  } finally {
    await host.pool.close();
  }
}

export const interpretCommand: CommandSpec = {
  usage: 'interpret',
  description: "try a kind's rules on files, with no control plane",
  flags: [
    ...fileFlags('customizations'),
    flag('--operation <name>', `one of ${OPERATIONS.join(', ')}`),
    flag('--check', 'only compile the scripts').conflicts('operation'),
    flag('--desired-file <file>', 'the object as the control plane has it'),
    flag('--observed-file <file>', 'the object as a member has it'),
    flag('--status-file <file>', "for AggregateStatus: a document for each cluster's item"),
    flag('--desired-replica <n>', 'for ReviseReplica', parseCount).default(0),
  ],
  examples: [
    '-f rules.yaml --check',
    '-f rules.yaml --operation ReviseReplica --desired-file app.yaml --desired-replica 2',
    '--operation InterpretHealth --observed-file cloneset.yaml',
  ],
  run: interpret,
};
