import { DEFAULT_EXCLUSIONS } from '@flotilla/kinds/template';
import type { RpcHost } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { Ownership, type Runtime } from '@flotilla/runtime';
import { claimTemplates } from './claims-controller.ts';
import { attachDependencies } from './dependencies/attach-controller.ts';
import { listDependencies } from './dependencies/list-controller.ts';
import { serveMatch } from './match-rpc.ts';
import { finishDeletedPolicies } from './policy-finalizers.ts';
import { reportPolicyStatus } from './policy-status.ts';
import { openRegistry } from './registry.ts';
import { keepSnapshots } from './snapshots.ts';

const PARTITIONS = 16;

export async function startDetector(
  runtime: Runtime,
  host: RpcHost,
  interpreter: Interpreter,
  exclusions = DEFAULT_EXCLUSIONS,
): Promise<void> {
  const registry = openRegistry(runtime, exclusions);
  const ownership = await Ownership.start(runtime, 'detector', PARTITIONS, host.address);
  claimTemplates(runtime, ownership, registry, interpreter);
  finishDeletedPolicies(runtime, ownership, registry);
  reportPolicyStatus(runtime, ownership, registry);
  listDependencies(runtime, ownership, registry, interpreter);
  attachDependencies(runtime, ownership, registry);
  keepSnapshots(runtime, ownership, registry);
  serveMatch(runtime, host, registry);
}
