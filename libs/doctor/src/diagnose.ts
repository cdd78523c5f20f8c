import { counted } from '@flotilla/base';
import { checkAgents } from './checks/agents.ts';
import { checkBackups } from './checks/backups.ts';
import { checkCertificate, checkCertificates } from './checks/certificates.ts';
import { checkClock, checkClocks } from './checks/clocks.ts';
import { checkClusters } from './checks/clusters.ts';
import { checkMemberRights } from './checks/member-rights.ts';
import { checkRedisDurability } from './checks/redis-durability.ts';
import { checkRedisMemory } from './checks/redis-memory.ts';
import { checkRedis } from './checks/redis.ts';
import { checkServices } from './checks/services.ts';
import type { Facts, LocalFacts } from './facts.ts';
import { CHECK_STATES, type CheckState, type Finding, mostSevere, passed } from './finding.ts';

/** For each check. */
const MAX_FINDINGS = 20;

/** In the order in which one thing depends on another. */
const CHECKS = {
  api: ({ version }) => [passed(`It answers, and is version ${version}.`)],
  redis: checkRedis,
  'redis-durability': checkRedisDurability,
  'redis-memory': checkRedisMemory,
  backups: checkBackups,
  services: checkServices,
  certificates: checkCertificates,
  clocks: checkClocks,
  clusters: checkClusters,
  'member-rights': checkMemberRights,
  agents: checkAgents,
} satisfies Record<string, (facts: Facts) => Finding[]>;

export const CHECK_NAMES = Object.keys(CHECKS) as (keyof typeof CHECKS)[];

export interface Check {
  readonly name: (typeof CHECK_NAMES)[number];
  readonly state: CheckState;
  /** The most severe first. */
  readonly findings: Finding[];
}

function bounded(findings: readonly Finding[]): Finding[] {
  const sorted = findings.toSorted((a, b) => CHECK_STATES.indexOf(a.state) - CHECK_STATES.indexOf(b.state));
  if (sorted.length <= MAX_FINDINGS) return sorted;
  const rest = sorted.splice(MAX_FINDINGS - 1);
  const more = {
    state: mostSevere(rest),
    reason: 'MoreFindings',
    message: `And ${counted(rest.length, 'more finding')}.`,
    advice: 'Deal with those above, and check again.',
    clusters: [...new Set(rest.flatMap(({ clusters = [] }) => clusters))],
  };
  return [...sorted, more];
}

const checkOf = (name: Check['name'], findings: Finding[]): Check => ({
  name,
  state: mostSevere(findings),
  findings: bounded(findings),
});

export const diagnose = (facts: Facts): Check[] => CHECK_NAMES.map((name) => checkOf(name, CHECKS[name](facts)));

/** Adds what only the caller's machine knows, also to a check that the api has not made. */
export function addLocalFacts(checks: readonly Check[], { now, certificates, clockOffsetMs }: LocalFacts): Check[] {
  const local: Partial<Record<Check['name'], (Finding | undefined)[]>> = {
    certificates: certificates.map((one) => checkCertificate(one, now)),
    clocks: [checkClock("This machine's clock", clockOffsetMs)],
  };
  return CHECK_NAMES.flatMap((name) => {
    const [check, added = []] = [checks.find((one) => one.name === name), local[name]?.filter((one) => !!one)];
    if (added.length === 0) return check ?? [];
    return checkOf(name, [...added, ...(check?.findings ?? []).filter(({ state }) => state !== 'Passed')]);
  });
}
