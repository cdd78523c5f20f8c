import { AGENT_NAMESPACE } from '@flotilla/kinds/cluster';
import { LOG_LEVELS } from '@flotilla/runtime/log';
import type { CommandGroups, CommandSpec } from '../command-line/command.ts';
import { flag } from '../command-line/flag.ts';
import { parseNamespaces, parsePort } from '../command-line/parsers.ts';
import { startAgent } from './start.ts';

export const agentCommand: CommandSpec = {
  usage: 'agent',
  description: 'run the agent of a Pull cluster',
  flags: [
    flag(
      '--bootstrap <file>',
      'the file from flotilla join --pull, or flotilla join-token create',
    ).makeOptionMandatory(),
    flag('--cluster-name <name>', 'the name to join under, if the file has none'),
    flag('--cluster-kubeconfig <file>', "the member's kubeconfig (default: the pod's service account)"),
    flag('--cluster-context <name>', 'the context to use in it, if not the current one'),
    flag('--data-dir <dir>', 'where its key and certificate are kept (default: in a Secret on the member)'),
    flag('--agent-namespace <name>', 'where on the member it keeps its Lease and its Works').default(AGENT_NAMESPACE),
    flag('--namespaces <names>', 'deliver only to these, separated by commas', parseNamespaces),
    flag('--metrics-port <n>', 'serve /metrics and /livez here, over HTTP', parsePort),
    flag('--host <address>', 'address for that port (default: every one)'),
    flag('--log-level <level>', 'least level that is logged').choices(LOG_LEVELS).default('info'),
  ],
  examples: ['--bootstrap east.bootstrap --cluster-kubeconfig east.yaml --data-dir /var/lib/flotilla-agent'],
  run: startAgent,
};

export const COMMANDS: CommandGroups = { 'Pull clusters:': [agentCommand] };
