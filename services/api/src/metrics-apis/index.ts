// The three metrics APIs across the members. Nothing is stored: each request goes to them, and their answers are joined.
import type { Authorizer } from '@flotilla/auth';
import type { Exclusions } from '@flotilla/kinds/template';
import type { ExtensionApi } from '@flotilla/kube-server';
import { EXTERNAL_METRICS, memberClients } from '@flotilla/members';
import type { StreamClient } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import { CUSTOM_VERSIONS, customMetrics } from './custom.ts';
import { externalMetrics } from './external.ts';
import { openFleet } from './fleet.ts';
import { followMetricNames } from './names.ts';
import { resourceMetrics } from './resource.ts';
import { nodesForTop } from './top-node.ts';
import { namespaceVisibility } from './visibility.ts';

export function metricsApis(
  ports: Ports<'cache' | 'clock' | 'log' | 'metrics' | 'tasks'>,
  rpc: StreamClient,
  authorizer: Authorizer,
  exclusions: Exclusions,
): ExtensionApi[] {
  const clientOf = memberClients(ports, rpc);
  const [fleet, visibility] = [openFleet(ports, clientOf), namespaceVisibility(ports.cache, authorizer, exclusions)];
  return [
    resourceMetrics(fleet, visibility, ports.clock),
    ...customMetrics(fleet, visibility, followMetricNames(ports, clientOf, CUSTOM_VERSIONS)),
    externalMetrics(fleet, visibility, followMetricNames(ports, clientOf, [EXTERNAL_METRICS])),
    nodesForTop(fleet, authorizer),
  ];
}
