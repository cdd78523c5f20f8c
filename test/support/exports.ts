// Exports, imports and Remedies, for tests.
import { Cluster } from '@flotilla/kinds/cluster';
import { put } from '@flotilla/store';
import * as make from './objects.ts';

const apiVersion = 'multicluster.x-k8s.io/v1alpha1';

export const serviceExport = (namespace, name) => ({
  apiVersion,
  kind: 'ServiceExport',
  metadata: { namespace, name },
});

export const serviceImport = (namespace, name, spec) => ({
  apiVersion,
  kind: 'ServiceImport',
  metadata: { namespace, name },
  spec: { type: 'ClusterSetIP', ports: [{ port: 80 }], ...spec },
});

export const definitionNamed = (plural) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${plural}.multicluster.x-k8s.io` },
});

export const sendingDefinitions = (placement) =>
  ['serviceexports', 'serviceimports'].map((plural) => make.clusterPolicy(plural, definitionNamed(plural), placement));

export const DNS_READY = 'ServiceDomainNameResolutionReady';

export const remedy = (name, spec) => ({
  apiVersion: 'remedy.karmada.io/v1alpha1',
  kind: 'Remedy',
  metadata: { name },
  spec: { actions: ['TrafficControl'], ...spec },
});

export const whileCondition = (conditionType, operator, conditionStatus) => ({
  decisionMatches: [{ clusterConditionMatch: { conditionType, operator, conditionStatus } }],
});

/** A step of a simulation, as a DNS probe on the member would take it. */
export const reportingDns = (name, status) => (world) => {
  const cluster = world.get(make.cluster(name));
  const others = cluster.status.conditions.filter(({ type }) => type !== DNS_READY);
  const conditions = [...others, { type: DNS_READY, status }];
  return world.objects.write(put(Cluster, cluster, { ...cluster, status: { ...cluster.status, conditions } }));
};
