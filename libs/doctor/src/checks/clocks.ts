import { counted } from '@flotilla/base';
import type { ClusterFacts, Facts, Fault, RedisFacts } from '../facts.ts';
import { byCluster, failed, type Finding, orPassed, unknown, warning } from '../finding.ts';
import { spanOf } from '../span.ts';

const WARNING_OFFSET_MS = 5000;
/** Half the life of the shortest token. */
const FAILURE_OFFSET_MS = 5 * 60_000;
const ADVICE =
  "Have NTP set that machine's time, as with `timedatectl set-ntp true`. If all clocks are off alike, the api's is wrong.";

export function checkClock(subject: string, offsetMs = 0): Finding | undefined {
  if (Math.abs(offsetMs) <= WARNING_OFFSET_MS) return undefined;
  const message = `${subject} is ${spanOf(offsetMs)} ${offsetMs > 0 ? 'ahead of' : 'behind'} the api's.`;
  return (Math.abs(offsetMs) > FAILURE_OFFSET_MS ? failed : warning)('ClockSkewed', message, ADVICE);
}

const notRead = (whose: string, advice: string) => unknown('ClockNotRead', `${whose} clock could not be read.`, advice);

function checkRedis(redis: RedisFacts | Fault): Finding | undefined {
  if ('fault' in redis) return notRead("Redis's", 'Fix Redis first.');
  return redis.clockOffsetMs === undefined
    ? notRead("Redis's", 'Its INFO lacks the time. Compare `redis-cli TIME` with `date +%s`.')
    : checkClock("Redis's clock", redis.clockOffsetMs);
}

function checkCluster({ member, agent }: ClusterFacts): (Finding | undefined)[] {
  if ('fault' in member) return [notRead("the member's", 'It has to answer first.')];
  return [
    member.clockOffsetMs === undefined
      ? notRead("the member's", 'Have the proxy in front of it pass on the header `Date`.')
      : checkClock("the member's clock", member.clockOffsetMs),
    agent && member.agentClockOffsetMs === undefined
      ? notRead("the agent's", 'Upgrade the agent.')
      : checkClock("the agent's clock", member.agentClockOffsetMs),
  ];
}

export function checkClocks({ redis, services, clusters }: Pick<Facts, 'redis' | 'services' | 'clusters'>): Finding[] {
  // The services of one process share a clock.
  const replicas = 'fault' in services ? [] : services.flatMap((service) => service.replicas);
  const processes = new Map(replicas.map(({ instance, clockOffsetMs }) => [instance, clockOffsetMs]));
  const agents = clusters.filter(({ agent }) => agent).length;
  return orPassed(
    [
      redis && checkRedis(redis),
      'fault' in services && notRead("Each other service's", 'Fix Redis first.'),
      ...[...processes].map(([instance, offsetMs]) =>
        offsetMs === undefined
          ? notRead(`${instance}'s`, 'Upgrade that service.')
          : checkClock(`The clock of ${instance}`, offsetMs),
      ),
      ...byCluster(clusters, checkCluster),
    ],
    `The clocks of the control plane, ${counted(clusters.length, 'member')} and ${counted(agents, 'agent')} agree.`,
  );
}
