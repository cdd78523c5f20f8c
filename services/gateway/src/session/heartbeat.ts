// What an agent's heartbeat makes of its Cluster.
import { FlotillaError, timestamp } from '@flotilla/base';
import { jsonEqual, stringifyJson } from '@flotilla/base/json';
import { type Probe, withProbe, withSurvey } from '@flotilla/delivery';
import {
  CAPACITY_REFUSED,
  type Cluster,
  MAX_CAPACITY_ANNOTATION,
  maxCapacityIn,
  type Survey,
  surveySchema,
} from '@flotilla/kinds/cluster';
import { type Amounts, formatAmounts, parseAmounts } from '@flotilla/kube/resources';
import type { wire } from '@flotilla/rpc';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';
import type { GatewaySettings } from '../context.ts';
import { checkedJson } from './input.ts';

/** As for a Node: the Lease is renewed often, and the status seldom. */
const CONTACT_RECORDED_EVERY_MS = 5 * 60_000;
/** These are shown in tables of the whole fleet. */
const [MAX_CAUSE_LENGTH, MAX_VERSION_LENGTH] = [500, 64];

export interface Contact {
  readonly probe: Probe;
  /** Left out if the Cluster is known to show it. */
  readonly survey?: Survey;
  readonly agent: {
    readonly version: string;
    readonly expirationTime: string;
    readonly authority?: string;
    readonly namespaces?: readonly string[];
  };
}

export function probeIn({ result, cause = '' }: wire.Heartbeat): Probe {
  if (result === 'healthy') return { result };
  if (result === 'unhealthy' || result === 'unreachable' || result === 'misconfigured') {
    return { result, cause: cause.slice(0, MAX_CAUSE_LENGTH) };
  }
  throw new FlotillaError('Invalid', 'result: must be healthy, unhealthy, unreachable or misconfigured');
}

/** The services go through these lists again and again, so their length is bounded, and not only their bytes. */
export function surveyIn(bytes: Buffer): Survey {
  const survey = checkedJson('the survey', bytes, surveySchema, AGENT_LIMITS.surveyBytes) as Survey;
  const { apiVersions, nodeShapes } = AGENT_LIMITS;
  const [{ apiEnablements: apis = [] }, { pools = [] }] = [survey, survey.capacity?.nodeRoom ?? {}];
  if (apis.length > apiVersions || new Set(apis.map(({ groupVersion }) => groupVersion)).size < apis.length) {
    throw new FlotillaError('Invalid', `the survey may name ${apiVersions} API versions, each once`);
  }
  if (pools.reduce((sum, { nodes }) => sum + Math.max(nodes.length, 1), 0) > nodeShapes) {
    throw new FlotillaError('Invalid', `the survey may have ${nodeShapes} shapes of nodes`);
  }
  const { kubernetesVersion, apiFault, capacityFault, quotaFault } = survey;
  return {
    ...survey,
    kubernetesVersion: kubernetesVersion?.slice(0, MAX_VERSION_LENGTH),
    apiFault: apiFault?.slice(0, MAX_CAUSE_LENGTH),
    capacityFault: capacityFault?.slice(0, MAX_CAUSE_LENGTH),
    quotaFault: quotaFault?.slice(0, MAX_CAUSE_LENGTH),
  };
}

/** An API that did not answer keeps what it last had, so the list could otherwise grow with each survey. */
function withoutExcess(cluster: Cluster, { apiEnablements = [] }: Survey): Cluster {
  const isExcess =
    apiEnablements.some(({ resources }) => !resources) &&
    stringifyJson(cluster.status?.apiEnablements ?? []).length > AGENT_LIMITS.surveyBytes;
  return isExcess ? { ...cluster, status: { ...cluster.status, apiEnablements: undefined } } : cluster;
}

/** A cluster's room is never more than its allocatable less what is in use, so these bound all that it can draw. */
function whyImplausible({ capacity }: Survey, most: Amounts): string | undefined {
  const { allocatable, allocated, allocating } = capacity?.resourceSummary ?? {};
  const [all, ...inUse] = [parseAmounts(allocatable), parseAmounts(allocated), parseAmounts(allocating)] as const;
  if ([all, ...inUse].some((amounts) => [...amounts.values()].some((amount) => amount < 0n))) {
    return 'its agent reports an amount below zero';
  }
  const [resource] = [...most].find(([name, limit]) => (all.get(name) ?? 0n) > limit) ?? [];
  if (resource === undefined) return undefined;
  const [reported, limit] = [all, most].map((amounts) => formatAmounts(amounts)[resource]);
  return `its agent reports ${reported ?? ''} of ${resource}, and the limit is ${limit ?? ''}. If that is true, raise the annotation ${MAX_CAPACITY_ANNOTATION}`;
}

/** A figure that is refused is not cut down to the limit, which would give a liar all that it could get. */
function withCheckedSurvey(cluster: Cluster, survey: Survey, now: number, settings: GatewaySettings): Cluster {
  const most = new Map([...settings.agentMaxCapacity, ...maxCapacityIn(cluster.metadata.annotations)]);
  const capacityFault = whyImplausible(survey, most);
  if (!capacityFault) return withSurvey(cluster, survey, now);
  const { status } = cluster;
  // The limit may have been lowered since the last figures were taken.
  const base = whyImplausible({ capacity: status }, most)
    ? { ...cluster, status: { ...status, resourceSummary: undefined, nodeRoom: undefined } }
    : cluster;
  return withSurvey(base, { ...survey, capacity: undefined, capacityFault }, now, CAPACITY_REFUSED);
}

export function withContact(cluster: Cluster, contact: Contact, now: number, settings: GatewaySettings): Cluster {
  const probed = withProbe(cluster, contact.probe, now, settings);
  const surveyed = contact.survey
    ? withCheckedSurvey(withoutExcess(probed, contact.survey), contact.survey, now, settings)
    : probed;
  const { enrollment = '', lastContactTime } = cluster.status?.agent ?? {};
  const withAgent = (time: string | undefined) => ({
    ...surveyed,
    status: { ...surveyed.status, agent: { enrollment, ...contact.agent, lastContactTime: time } },
  });
  const isRecent = now - Date.parse(lastContactTime ?? '') < CONTACT_RECORDED_EVERY_MS;
  return isRecent && jsonEqual(withAgent(lastContactTime), cluster) ? cluster : withAgent(timestamp(now));
}
