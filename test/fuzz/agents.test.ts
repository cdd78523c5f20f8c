// What an agent sends up its stream, as the gateway reads it.
import { stringifyJson } from '@flotilla/base/json';
import { manualEnvironment } from '@flotilla/base/testing';
import { DEFAULT_GATEWAY_SETTINGS } from '@flotilla/gateway';
import { Cluster } from '@flotilla/kinds/cluster';
import { newQuotaReport, QuotaReport } from '@flotilla/kinds/quota-report';
import { workStatusSchema } from '@flotilla/kinds/work';
import { admit, afterCreate, afterUpdate } from '@flotilla/kube/kind';
import { conform } from '@flotilla/kube/schema';
import { Sync } from '@flotilla/rpc';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';
import { expect } from 'vitest';
import { checkVersion } from '../../services/gateway/src/admission.ts';
import { probeIn, surveyIn, withContact } from '../../services/gateway/src/session/heartbeat.ts';
import { checkedJson } from '../../services/gateway/src/session/input.ts';
import { quotaUpdatesIn } from '../../services/gateway/src/session/quotas.ts';
import { fuzz } from './fuzz.ts';
import { bytesLike, jsonLike } from './inputs.ts';

const bytesOf = (value) => Buffer.from(stringifyJson(value));
const environment = manualEnvironment();
const cluster = afterCreate(
  Cluster,
  admit(Cluster, { metadata: { name: 'edge' }, spec: { syncMode: 'Pull' } }).object,
  environment,
);

const SURVEY = {
  kubernetesVersion: 'v1.34.0',
  apiEnablements: [
    { groupVersion: 'v1', resources: [{ name: 'secrets', kind: 'Secret' }] },
    { groupVersion: 'apps/v1' },
  ],
  capacity: {
    nodeSummary: { totalNum: 2, readyNum: 2, podCIDRs: ['10.0.0.0/24'] },
    resourceSummary: { allocatable: { cpu: '32', memory: '1Gi' }, allocated: { cpu: '500m' } },
    nodeRoom: { pools: [{ labels: { a: 'b' }, nodes: [{ count: 2, free: { cpu: '15' } }] }] },
  },
};
const QUOTAS = { quotas: [{ name: 'team', hard: { 'requests.cpu': '4', pods: '10' }, used: { pods: '1' } }] };
const STATUS = {
  conditions: [
    {
      type: 'Applied',
      status: 'True',
      reason: 'AppliedSuccessful',
      message: '',
      lastTransitionTime: '2030-01-01T00:00:00Z',
    },
  ],
  manifestStatuses: [
    {
      identifier: { ordinal: 0, version: 'v1', kind: 'Secret', resource: 'secrets', name: 'a' },
      status: { a: 1 },
      health: 'Healthy',
    },
  ],
};

/** Each kind of request, and the schema and the value that the gateway would store for it. */
function stored({ hello, heartbeat, quotas, reports }) {
  if (hello) return checkVersion(hello.version ?? '', '1.0.0');
  if (quotas) {
    return quotaUpdatesIn(quotas).map((one) => [QuotaReport.schema, newQuotaReport('edge', one.namespace, one.quotas)]);
  }
  if (reports) {
    return reports.works?.map(({ status }) => [
      workStatusSchema,
      checkedJson('a status', status, workStatusSchema, AGENT_LIMITS.statusBytes),
    ]);
  }
  if (!heartbeat) return undefined;
  const contact = {
    probe: probeIn(heartbeat),
    survey: heartbeat.survey?.length ? surveyIn(heartbeat.survey) : undefined,
    agent: { version: '1.0.0', expirationTime: '2030-01-01T00:00:00Z' },
  };
  return [
    [
      Cluster.schema,
      afterUpdate(Cluster, cluster, withContact(cluster, contact, 0, DEFAULT_GATEWAY_SETTINGS), environment),
    ],
  ];
}

function check(writes) {
  for (const [schema, value] of writes) expect(conform(value, schema)).toMatchObject({ mistyped: [], invalid: [] });
}

const REQUESTS = {
  survey: [SURVEY, (survey) => ({ heartbeat: { result: 'healthy', survey } })],
  quotas: [QUOTAS, (report) => ({ quotas: { namespaces: [{ namespace: 'shop', report }] } })],
  status: [STATUS, (status) => ({ reports: { works: [{ name: 'web', digest: 'd', status }] } })],
};

for (const [name, [valid, requestWith]] of Object.entries(REQUESTS)) {
  fuzz(`agent's ${name}: what is stored fits its schema`, {
    inputs: jsonLike([valid]),
    parse: (sent) => stored(requestWith(bytesOf(sent))),
    check,
  });
}

const messages = [
  { hello: { version: '0.2.0', digests: { web: 'd' } } },
  ...Object.values(REQUESTS).map(([valid, requestWith]) => requestWith(bytesOf(valid))),
];

/** gRPC ends a stream whose message its library cannot decode. */
function decoded(bytes) {
  try {
    return Sync.requestDeserialize(bytes);
  } catch {
    return {};
  }
}

fuzz("agent's message: what is stored fits its schema", {
  ...bytesLike(messages.map((message) => Buffer.from(Sync.requestSerialize({ id: 1, ...message })))),
  parse(bytes) {
    const request = decoded(bytes);
    // The gateway counts a request's bytes by writing it again.
    Sync.requestSerialize(request);
    return stored(request);
  },
  check,
});
