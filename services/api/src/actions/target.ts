// What a request names, and which actions that is open to.
import {
  type Action,
  CLUSTER_VERBS,
  clusterVerbsFor,
  DRAINING,
  isPaused,
  ROLLOUT_VERBS,
  rolloutStepsFor,
  type RolloutSubject,
  stepFor,
} from '@flotilla/actions';
import { actionOn, type ResourceAction } from '@flotilla/auth';
import { digestOf, FlotillaError } from '@flotilla/base';
import { stringAt } from '@flotilla/base/json';
import { stagedBy } from '@flotilla/kinds/binding';
import { Cluster } from '@flotilla/kinds/cluster';
import { rolloutKindOf, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { keyOf, type ObjectName, uidOf } from '@flotilla/kube';
import type { QueryContext } from '../admin/context.ts';
import { needsOfRollout } from '../admin/rights.ts';
import type { Intent, TargetName } from './schemas.ts';

type Target = Cluster | RolloutSubject;

/** To read what is named. It is asked before the query has been checked. */
export function needsOfTarget(query: unknown): ResourceAction[] {
  const cluster = stringAt(query, 'cluster');
  return cluster === undefined ? needsOfRollout(query) : [actionOn('get', Cluster, { name: cluster })];
}

function releaseNamed(name: ObjectName, { objectsOf, require }: QueryContext): RolloutSubject {
  const kind = rolloutKindOf(name);
  require(actionOn('get', kind, name));
  const holder = objectsOf(kind).find(({ metadata }) => keyOf(metadata) === keyOf(name)) as RolloutPolicy | undefined;
  const rollout = holder?.status?.rollout;
  if (!holder || !rollout) throw new FlotillaError('NotFound', `there is no release "${keyOf(name)}"`);
  const subject = `${name.namespace ? 'release' : 'clusterrolloutpolicy'}/${name.name}`;
  return { holder, rollout, subject, isRelease: true };
}

function rolloutOfBinding(name: ObjectName, context: QueryContext): RolloutSubject {
  const holder = context.bindings.get(keyOf(name));
  const rollout = holder?.status?.rollout;
  if (!holder || !rollout) throw new FlotillaError('NotFound', `binding "${keyOf(name)}" has no rollout`);
  if (rollout.together) {
    return releaseNamed(stagedBy(holder.metadata, rollout), context);
  }
  const { resource } = holder.spec;
  return { holder, rollout, subject: `${resource.kind.toLowerCase()}/${resource.name}`, isRelease: false };
}

export function findTarget({ cluster, namespace, release, binding }: TargetName, context: QueryContext): Target {
  const [name, ...others] = [cluster, release, binding].filter((one) => one !== undefined);
  if (name === undefined || others.length > 0) {
    throw new FlotillaError('BadRequest', 'give the name of one cluster, release or binding');
  }
  if (cluster === undefined) return (release ? releaseNamed : rolloutOfBinding)({ namespace, name }, context);
  const found = context.clusters.get(name);
  if (!found) throw new FlotillaError('NotFound', `there is no cluster "${name}"`);
  return found;
}

const isRollout = (target: Target): target is RolloutSubject => 'holder' in target;

export const actionsOpenTo = (target: Target): Action[] =>
  isRollout(target)
    ? rolloutStepsFor(target).map((step) => ({ subject: target, step }))
    : clusterVerbsFor(target).map((verb) => ({ cluster: target.metadata.name, verb }));

/**
 * A digest of what gives an action its meaning. To stop something is right whatever has happened meanwhile, but an
 * uncordon must not call off a drain that was not seen, nor anything start a revision or lift a halt that was not.
 */
export function basisOf(target: Target, verb: Intent['action']): string {
  if (!isRollout(target)) {
    const isDraining = target.spec.taints?.some(({ key }) => key === DRAINING.key) === true;
    return digestOf([uidOf(target), verb === 'uncordon' && isDraining]);
  }
  const { revision, haltedAt, stages = [] } = target.rollout;
  const waiting = stages.filter(({ awaitsApproval }) => awaitsApproval).map(({ name }) => name);
  // After an undo, a resume lifts a pause if there is one, and otherwise starts the undone revision again.
  const facts = [revision, verb === 'resume' && [haltedAt, isPaused(target)], verb !== 'undo' && waiting];
  return digestOf([uidOf(target.holder), verb !== 'pause' && facts]);
}

const describeChange = (target: Target) =>
  isRollout(target)
    ? `${target.subject} has changed since you saw it. It is at revision ${target.rollout.revision}: ${target.rollout.message}`
    : `cluster "${target.metadata.name}" has changed since you saw it`;

export function actionFor(target: Target, intent: Intent): Action {
  if (intent.basis !== undefined && intent.basis !== basisOf(target, intent.action)) {
    throw new FlotillaError('Conflict', describeChange(target));
  }
  const among = <Verb extends string>(verbs: readonly Verb[]): Verb => {
    const verb = verbs.find((one) => one === intent.action);
    if (!verb) throw new FlotillaError('BadRequest', `action: must be one of ${verbs.join(', ')}`);
    return verb;
  };
  return isRollout(target)
    ? { subject: target, step: stepFor(target, among(ROLLOUT_VERBS), intent) }
    : { cluster: target.metadata.name, verb: among(CLUSTER_VERBS) };
}
