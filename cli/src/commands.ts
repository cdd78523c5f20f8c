import { SERVICES } from '@flotilla/runtime';
import { Argument, type Command, type Option } from 'commander';
import { apply } from './commands/apply/command.ts';
import { cordon, drain, uncordon } from './commands/clusters/drain.ts';
import { join } from './commands/clusters/join.ts';
import { unjoin } from './commands/clusters/unjoin.ts';
import { printConsoleLink } from './commands/console.ts';
import { explain } from './commands/explain.ts';
import { interpret } from './commands/interpret/command.ts';
import { showLogs } from './commands/logs.ts';
import * as client from './commands/options.ts';
import { plan } from './commands/plan/command.ts';
import { showPods } from './commands/pods.ts';
import { showHistory, showStatus } from './commands/rollout/show.ts';
import { approve, pause, resume, undo } from './commands/rollout/steer.ts';
import { status } from './commands/status.ts';
import { createToken, listTokens, revokeToken } from './commands/token.ts';
import { backup, restore } from './server/backup.ts';
import { demo } from './server/demo/command.ts';
import { init } from './server/init.ts';
import * as server from './server/options.ts';
import { serve } from './server/serve.ts';
import { up } from './server/up.ts';

/** `usage` is the name and the arguments. Each example is what follows the name. */
function add(parent: Command, usage: string, description: string, options: Option[], ...examples: string[]): Command {
  const command = options.reduce(
    (made, option) => made.addOption(option),
    parent.command(usage).description(description),
  );
  const path = [parent.parent?.name(), parent.name(), command.name()].filter(Boolean).join(' ');
  const lines = examples.map((example) => `  ${path} ${example}`.trimEnd());
  return lines.length > 0 ? command.addHelpText('after', ['\nExamples:', ...lines].join('\n')) : command;
}

function addWorkloadCommands(root: Command): void {
  root.commandsGroup('Workloads:');
  add(root, 'status', 'show the fleet at a glance', client.statusOptions(), '', '-n shop -o json').action(status);
  add(
    root,
    'explain <kind/name...>',
    'say where a workload is and why, or what a policy holds',
    client.explainOptions(),
    'deployment/web -n shop',
    'policy/web -n shop',
    'overridepolicy/mirror -n shop',
  ).action(explain);
  add(
    root,
    'plan',
    'show what files, or a failure, would change; exits 3 if something cannot be placed',
    client.planOptions(),
    '-f shop.yaml',
    '--without-cluster east',
    '--base clusters.yaml --base main/ -f branch/ -o json',
  ).action(plan);
  add(
    root,
    'apply',
    'create or update objects from files',
    client.applyOptions(),
    '-f shop.yaml -n shop --wait',
    '-R -f manifests --dry-run',
  ).action(apply);
  add(
    root,
    'pods [kind/name...]',
    'list pods across clusters',
    client.podsOptions(),
    'deployment/web -n shop',
    '-A --cluster east',
  ).action(showPods);
  add(
    root,
    'logs <kind/name...>',
    "print the logs of a workload's pods across clusters",
    client.logsOptions(),
    'deployment/web -n shop --tail 20 -f',
  ).action(showLogs);
  add(root, 'console', 'print a link that opens the web console as you', client.clientOptions(), '').action(
    printConsoleLink,
  );

  const rollout = add(
    root,
    'rollout',
    'follow and steer a staged rollout',
    [],
    'status deployment/web -n shop --watch',
  );
  const step = (name: string, description: string, options = client.workloadOptions(), more = '') =>
    add(rollout, `${name} <kind/name...>`, description, options, `deployment/web -n shop ${more}`);
  const { rolloutOptions: flags } = client;
  step('status', 'show how far it is; fails if it has halted', flags.status(), '--watch').action(showStatus);
  step('history', 'list the revisions that are kept', flags.history()).action(showHistory);
  step('approve', 'let a stage begin', flags.approve(), '--stage prod').action(approve);
  step('pause', 'send changes to no more clusters').action(pause);
  step('resume', 'go on after a pause or a halt').action(resume);
  step('undo', 'go back to an earlier revision, on every cluster at once', flags.undo(), '--to-revision 3').action(
    undo,
  );

  add(
    root,
    'interpret',
    "try a kind's rules on files, with no control plane",
    client.interpretOptions(),
    '-f rules.yaml --check',
    '-f rules.yaml --operation ReviseReplica --desired-file app.yaml --desired-replica 2',
    '--operation InterpretHealth --observed-file cloneset.yaml',
  ).action(interpret);
}

function addClusterCommands(root: Command): void {
  root.commandsGroup('Clusters:');
  add(
    root,
    'join <name>',
    'add a cluster to the fleet',
    client.joinOptions(),
    'east --cluster-kubeconfig ~/.kube/config --cluster-context east --region us-east',
  ).action(join);
  add(
    root,
    'unjoin <name>',
    "take a cluster out of the fleet, and Flotilla's copies off it",
    client.unjoinOptions(),
    'east --cluster-kubeconfig east.yaml',
    'dead --wait 0 --force',
  ).action(unjoin);
  add(root, 'cordon <cluster>', 'keep new workloads off a cluster', client.clientOptions(), 'east').action(cordon);
  add(
    root,
    'uncordon <cluster>',
    'open a cluster again, and call off its drain',
    client.clientOptions(),
    'east',
  ).action(uncordon);
  add(
    root,
    'drain <cluster>',
    "move a cluster's workloads, each once its replacement is healthy",
    client.drainOptions(),
    'east',
    'east --wait 0',
  ).action(drain);
}

function addControlPlaneCommands(root: Command): void {
  root.commandsGroup('The control plane:');
  add(
    root,
    'up',
    'run all six services in this process, on loopback',
    server.upOptions(),
    '--demo',
    '--data-dir /var/lib/flotilla',
  ).action(up);
  add(root, 'serve', 'run one service', server.serveOptions(), 'scheduler --redis redis://localhost:6379')
    .addArgument(new Argument('<service>').choices(SERVICES))
    .action(serve);
  add(
    root,
    'demo',
    'add three simulated members and an example to services that run on their own',
    server.demoOptions(),
    '--redis redis://localhost:6379',
  ).action(demo);
  add(
    root,
    'init',
    'make the credentials and the Redis password file, unless they exist',
    server.secretOptions(),
    '--data-dir /var/lib/flotilla',
  ).action(init);
  add(
    root,
    'backup <file>',
    'save the whole store as it is at one moment; - is standard output',
    server.backupOptions(),
    'fleet.backup --data-dir /var/lib/flotilla',
    '- --redis redis://localhost:6379 >fleet.backup',
  ).action(backup);
  add(
    root,
    'restore <file>',
    'load a backup into an empty store; - is standard input',
    server.backupOptions(),
    'fleet.backup --data-dir /var/lib/flotilla',
  ).action(restore);

  const token = add(root, 'token', 'make, list and revoke bearer tokens', [], 'list');
  add(
    token,
    'create <name>',
    'make a token, and print it once',
    client.tokenOptions(),
    'ann --groups shop --ttl 720h -o kubeconfig >ann.kubeconfig',
  ).action(createToken);
  add(token, 'list', 'list the tokens', client.clientOptions(), '').action(listTokens);
  add(token, 'revoke <name>', 'end a token at once', client.clientOptions(), 'ann').action(revokeToken);
}

export function addCommands(root: Command): void {
  addWorkloadCommands(root);
  addClusterCommands(root);
  addControlPlaneCommands(root);
}
