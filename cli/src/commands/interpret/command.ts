import { FlotillaError, Scope, systemEnvironment } from '@flotilla/base';
import { type Operation, OPERATIONS } from '@flotilla/kinds/customization';
import { readDocuments } from '../../manifests.ts';
import { newScriptPool } from '../../script-pool.ts';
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

export async function interpret(options: InterpretOptions): Promise<void> {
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
