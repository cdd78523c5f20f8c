#!/usr/bin/env node
import { FlotillaError, messageOf, SERVICES } from '@flotilla/model';
import { Argument, type Option, program } from 'commander';
import { version } from '../../package.json';
import { apply } from './apply.ts';
import { cordon, drain, uncordon } from './clusters/drain.ts';
import { join } from './clusters/join.ts';
import { unjoin } from './clusters/unjoin.ts';
import { demo } from './demo/command.ts';
import { init } from './init.ts';
import { interpret } from './interpret/command.ts';
import {
  applyOptions,
  clientOptions,
  drainOptions,
  interpretOptions,
  joinOptions,
  rolloutOptions,
  tokenOptions,
  unjoinOptions,
  workloadOptions,
} from './options/client.ts';
import { demoOptions, secretOptions, serveOptions, upOptions } from './options/server.ts';
import { showHistory, showStatus } from './rollouts/show.ts';
import { approve, pause, resume, undo } from './rollouts/steer.ts';
import { serve } from './serve.ts';
import { createToken, listTokens, revokeToken } from './tokens.ts';
import { up } from './up.ts';

program
  .name('flotilla')
  .description("Places Kubernetes workloads on a fleet of clusters, with Karmada's API.")
  .version(version);

const command = (name: string, description: string, options: Option[], parent = program) =>
  options.reduce((made, option) => made.addOption(option), parent.command(name).description(description));

const examples = (...lines: string[]) => ['\nExamples:', ...lines.map((line) => `  flotilla ${line}`)].join('\n');

command('up', 'run all six services in this process, on loopback', upOptions()).action(up);
command('serve', 'run one service', serveOptions())
  .addArgument(new Argument('<service>').choices(SERVICES))
  .action(serve);
command('demo', 'add three simulated members and an example to services that run on their own', demoOptions()).action(
  demo,
);
command('init', 'make the credentials and the Redis password file, unless they exist', secretOptions()).action(init);
command('join', 'add a cluster to the fleet', joinOptions())
  .argument('<name>', 'the name that policies know it by')
  .addHelpText(
    'after',
    examples('join east --cluster-kubeconfig ~/.kube/config --cluster-context east --region us-east'),
  )
  .action(join);
command('unjoin', "take a cluster out of the fleet, and Flotilla's copies off it", unjoinOptions())
  .argument('<name>')
  .addHelpText('after', examples('unjoin east --cluster-kubeconfig east.yaml', 'unjoin dead --wait 0 --force'))
  .action(unjoin);
command('cordon', 'keep new workloads off a cluster', clientOptions()).argument('<cluster>').action(cordon);
command('uncordon', 'open a cluster again, and call off its drain', clientOptions())
  .argument('<cluster>')
  .action(uncordon);
command('drain', "move a cluster's workloads elsewhere, each once its replacement is healthy", drainOptions())
  .argument('<cluster>')
  .addHelpText('after', examples('drain east', 'drain east --wait 0'))
  .action(drain);
command('interpret', "try a kind's rules on files, with no control plane", interpretOptions())
  .addHelpText(
    'after',
    examples(
      'interpret -f rules.yaml --check',
      'interpret -f rules.yaml --operation ReviseReplica --desired-file app.yaml --desired-replica 2',
      'interpret --operation InterpretHealth --observed-file cloneset.yaml',
    ),
  )
  .action(interpret);
command('apply', 'create or update objects from files', applyOptions())
  .addHelpText('after', examples('apply -f shop.yaml -n shop', 'apply -R -f manifests --dry-run'))
  .action(apply);

const token = command('token', 'make, list and revoke bearer tokens', []);
command('create', 'make a token, and print it once', tokenOptions(), token)
  .argument('<name>')
  .addHelpText('after', examples('token create ann --groups shop --ttl 720h -o kubeconfig >ann.kubeconfig'))
  .action(createToken);
command('list', 'list the tokens', clientOptions(), token).action(listTokens);
command('revoke', 'end a token at once', clientOptions(), token).argument('<name>').action(revokeToken);

const rollout = command(
  'rollout',
  'follow and steer the rollout of a workload that a RolloutPolicy selects',
  [],
).addHelpText(
  'after',
  examples(
    'rollout status deployment/web -n shop --watch',
    'rollout approve deploy/web',
    'rollout undo deploy/web --to-revision 3',
  ),
);
const onWorkload = (name: string, description: string, options = workloadOptions()) =>
  command(name, description, options, rollout).argument('<workload...>', 'KIND/NAME, such as deployment/web');
onWorkload('status', 'show how far it is; fails if it has halted', rolloutOptions.status()).action(showStatus);
onWorkload('history', 'list the revisions that are kept').action(showHistory);
onWorkload('approve', 'let a stage begin', rolloutOptions.approve()).action(approve);
onWorkload('pause', 'send changes to no more clusters').action(pause);
onWorkload('resume', 'go on after a pause or a halt').action(resume);
onWorkload('undo', 'go back to an earlier revision, on every cluster at once', rolloutOptions.undo()).action(undo);

try {
  await program.parseAsync();
} catch (error) {
  // A stack trace is for a bug, not for a setting or a file that is wrong.
  const isExpected = error instanceof FlotillaError || (error instanceof Error && 'syscall' in error);
  console.error(isExpected ? `error: ${messageOf(error)}` : error);
  process.exitCode = 1;
}
