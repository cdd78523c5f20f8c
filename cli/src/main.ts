#!/usr/bin/env node
import { FlotillaError, messageOf } from '@flotilla/model';
import { Argument, program } from 'commander';
import { version } from '../../package.json';
import { serveOptions, upOptions } from './options.ts';
import { serve } from './serve.ts';
import { SERVICES } from './services.ts';
import { up } from './up.ts';

program
  .name('flotilla')
  .description("Places Kubernetes workloads on a fleet of clusters, with Karmada's API.")
  .version(version);

const upCommand = program.command('up').description('run all six services in this process, on loopback').action(up);
for (const option of upOptions()) upCommand.addOption(option);

const serveCommand = program
  .command('serve')
  .description('run one service')
  .addArgument(new Argument('<service>').choices(SERVICES))
  .action(serve);
for (const option of serveOptions()) serveCommand.addOption(option);

try {
  await program.parseAsync();
} catch (error) {
  // A stack trace is for a bug, not for a setting or a file that is wrong.
  const isExpected = error instanceof FlotillaError || (error instanceof Error && 'syscall' in error);
  console.error(isExpected ? `error: ${messageOf(error)}` : error);
  process.exitCode = 1;
}
