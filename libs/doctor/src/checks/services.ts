import { counted } from '@flotilla/base';
import type { Facts, ServiceFacts } from '../facts.ts';
import { failed, type Finding, orPassed, warning } from '../finding.ts';
import { NEEDS_REDIS } from './redis.ts';

const MAX_LAG_REVISIONS = 1000;

function checkService({ name, available, replicas }: ServiceFacts): (Finding | false)[] {
  if (replicas.length === 0) {
    const advice = `Read its log, and start it: \`flotilla serve ${name}\`.`;
    return [failed('ServiceDown', `The ${name} service is not running.`, advice)];
  }
  return [
    !available &&
      warning(
        'PartitionsUnheld',
        `Part of the ${name} service's work has no replica.`,
        'That is usual for some seconds after a replica starts or stops. If it lasts, look for one that keeps restarting.',
      ),
    ...replicas.map(
      ({ instance, lag }) =>
        lag > MAX_LAG_REVISIONS &&
        warning(
          'ServiceLagging',
          `The ${name} service on ${instance} is ${lag} revisions behind the store.`,
          'If it is still behind in a minute, give it more CPU, and check its way to Redis.',
        ),
    ),
  ];
}

function checkVersions(services: readonly ServiceFacts[]): Finding | false {
  const namesByVersion = new Map<string, Set<string>>();
  for (const { name, replicas } of services) {
    for (const { version = 'an earlier version' } of replicas) {
      namesByVersion.set(version, (namesByVersion.get(version) ?? new Set<string>()).add(name));
    }
  }
  const mix = [...namesByVersion].map(([version, names]) => `${version} (${[...names].join(', ')})`);
  return (
    mix.length > 1 &&
    warning('MixedVersions', `The services run ${mix.join(' and ')}.`, 'Finish the upgrade, so that all run the same.')
  );
}

export function checkServices({ services }: Pick<Facts, 'services'>): Finding[] {
  if ('fault' in services) return [NEEDS_REDIS];
  return orPassed(
    [...services.flatMap(checkService), checkVersions(services)],
    `${counted(services.length, 'service')} run the same version, and keep up with the store.`,
  );
}
