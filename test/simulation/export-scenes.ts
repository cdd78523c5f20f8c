// Scenes for Remedies, exports and imports.
import {
  definitionNamed,
  DNS_READY,
  remedy,
  reportingDns,
  serviceExport,
  serviceImport,
  whileCondition,
} from '../support/exports.ts';
import * as make from '../support/objects.ts';
import { sliceOf } from '../support/services.ts';
import { editing, labelling, memberNamed, removing, scene, tainting } from './steps.ts';

const dns = remedy('dns', whileCondition(DNS_READY, 'Equal', 'False'));
const [exported, imported] = [serviceExport('shop', 'api'), serviceImport('shop', 'api')];
const [local, idle] = ['local', 'idle'].map((name) => serviceExport('shop', name));
const [later, last] = ['later', 'default'].map((namespace) => serviceExport(namespace, 'api'));

const UNLESS_RETIRED = { matchExpressions: [{ key: 'retired', operator: 'DoesNotExist' }] };

const having = (cluster, plural, object) => (world) => void memberNamed(world, cluster).put(plural, object);
const serving = (cluster, service, address) =>
  having(cluster, 'endpointslices', sliceOf(service, `${service.metadata.name}-1`, address));

const limitingAgent = (name, namespaces) =>
  editing(make.cluster(name), ({ spec, status }) => {
    spec.syncMode = 'Pull';
    status.agent = { enrollment: name, namespaces };
  });

export const EXPORT_SCENES = [
  scene('a remedy', dns, reportingDns('a', 'False'), removing(dns)),
  scene('a bundled definition is deleted', removing(definitionNamed('serviceexports'))),
  scene(
    'an export and its import',
    exported,
    imported,
    make.policy('export', exported, make.on('a', 'b')),
    serving('a', exported, '10.1.0.1'),
    serving('b', exported, '10.2.0.1'),
    removing(make.service('shop', 'derived-api')),
    removing(sliceOf(exported, 'imported-a-api-1')),
    remedy('b', { clusterAffinity: { clusterNames: ['b'] } }),
    having('a', 'endpointslices', { ...sliceOf(exported, 'api-1', '10.1.0.1'), addressType: 'IPv5' }),
    make.policy('export', exported, make.on('b')),
    removing(exported),
  ),
  scene(
    'an evicted export',
    serving('a', exported, '10.1.0.1'),
    serving('b', exported, '10.2.0.1'),
    [exported, make.policy('export', exported, {})],
    tainting('a', 'NoExecute'),
    make.policy('export', exported, { clusterAffinity: { exclude: ['a'], labelSelector: UNLESS_RETIRED } }),
    tainting('b', 'NoExecute'),
    labelling('b', { retired: 'true' }),
  ),
  scene(
    "a member's own exports",
    serving('a', local, '10.1.0.2'),
    having('a', 'serviceexports', local),
    [exported, make.policy('export', exported, make.on('a'))],
    [idle, make.policy('idle', idle, make.on('a'))],
    make.policy('idle', idle, make.on('nowhere')),
    serving('a', later, '10.1.0.3'),
    having('a', 'serviceexports', later),
    make.namespace('later'),
    limitingAgent('a', ['shop']),
    serving('a', last, '10.1.0.4'),
    having('a', 'serviceexports', last),
    limitingAgent('a', ['shop', 'default']),
  ),
];
