import { FlotillaError } from '@flotilla/base';
import { AGENT_NAMESPACE } from '@flotilla/kinds/cluster';
import { type Command, Option } from 'commander';
import type { CommandSpec } from '../../command-line/command.ts';
import { durationFlag, flag } from '../../command-line/flag.ts';
import { parseLabels, parseList, parseNamespaces, parseSwitch } from '../../command-line/parsers.ts';
import { kubeconfigFlags } from '../flags.ts';
import { bootstrapFlags } from './bootstrap.ts';
import { tokenLifetimeFlag } from './credentials.ts';
import { joinForPull, type PullOptions } from './join-pull.ts';
import { joinForPush, type PushOptions } from './join-push.ts';
import { memberFlags } from './member.ts';

/** A pod has an image to pull first. */
const PULL_WAIT_MS = 120_000;

const pullFlags = [
  // With no variable, since FLOTILLA_OUTPUT is for the commands that print JSON or YAML.
  new Option('-o, --output <file>', 'write a bootstrap file for flotilla agent, and install nothing'),
  flag('--image <name>', "the agent's image"),
  flag('--namespaces <names>', 'give the agent rights only to these, separated by commas', parseNamespaces),
  flag('--agent-namespace <name>', "the agent's own namespace on the member").default(AGENT_NAMESPACE),
  ...bootstrapFlags(),
].map((one) => one.helpGroup('With --pull:'));

function join(
  name: string,
  options: PushOptions & PullOptions & { readonly pull?: boolean },
  command: Command,
): Promise<void> {
  const refuse = (message: string) => new FlotillaError('BadRequest', message);
  const isTyped = (option: string) => command.getOptionValueSource(option) === 'cli';
  if (options.pull) {
    if (options.output !== undefined && options.namespaces) {
      throw refuse('with -o, give --namespaces to flotilla agent');
    }
    const wait = command.getOptionValueSource('wait') === 'default' ? PULL_WAIT_MS : options.wait;
    return joinForPull(name, { ...options, wait });
  }
  const stray = pullFlags.find((one) => isTyped(one.attributeName()));
  if (stray) throw refuse(`${stray.long ?? ''} needs --pull`);
  if (!options.clusterKubeconfig) throw refuse("give --cluster-kubeconfig, the member's kubeconfig, or --pull");
  return joinForPush(name, options);
}

export const joinCommand: CommandSpec = {
  usage: 'join <name>',
  description: 'add a cluster to the fleet',
  flags: [
    ...memberFlags({ required: false }),
    flag('--pull [on]', 'have an agent on it dial out, so that the control plane need not reach it', parseSwitch),
    flag('--replace [on]', 'for a cluster that has joined: change its mode, or give it a new agent', parseSwitch),
    flag('--labels <labels>', 'labels for the Cluster, such as env=prod,tier=edge', parseLabels),
    flag('--region <name>', "the cluster's region"),
    flag('--zone <names>', 'its zones, separated by commas', parseList),
    flag('--provider <name>', 'its provider'),
    flag(
      '--proxy-url <url>',
      'the proxy by which the control plane reaches it, or "none" (default: the one used here); with --pull, the one by which its agent dials out',
    ),
    tokenLifetimeFlag(),
    durationFlag('--wait', 'how long to wait for it to be ready; 0 does not; 2m with --pull', 30_000),
    ...kubeconfigFlags,
    ...pullFlags,
  ],
  examples: [
    'east --cluster-kubeconfig ~/.kube/config --cluster-context east --region us-east',
    'edge --pull --cluster-kubeconfig edge.yaml --image registry.example.com/flotilla:0.2.0',
    'edge --pull -o edge.bootstrap',
  ],
  run: join,
};
