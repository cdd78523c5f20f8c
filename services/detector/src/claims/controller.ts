import { changed, createdOrDeleted, notOwnWrite, versionsIn, watch } from '@flotilla/controller';
import type { Policy } from '@flotilla/kinds/propagation-policy';
import type { ResourceSelector } from '@flotilla/kinds/template';
import { identify, identityOf, type KubeObject, parseIdentity } from '@flotilla/kube';
import { builtIn, kindsDefinedBy } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import type { Interpreter } from '@flotilla/rules';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { countsLimits } from './plan.ts';
import { affectsClaims, isOnlyDecided } from './predicates.ts';
import { reconcileClaim } from './reconcile.ts';

const selectorsOf = (policies: readonly Policy[]) => policies.flatMap(({ spec }) => spec.resourceSelectors);
const isByName = ({ name }: ResourceSelector) => Boolean(name);
const serviceOf = ({ metadata }: KubeObject) => identityOf({ ...typeOf(builtIn.Service), ...metadata });

/** Keeps each template, by its identity, with the policy that is entitled to it. */
export function claimsController(caches: Caches, interpreter: Interpreter): StoreController {
  const { templates, policies, overrides, priorityClasses, bindings, definitions, ruleChanges, quotaUse } = caches;
  const { multiClusterServices, clusters } = caches;
  const policiesByClass = policies.index(({ spec }) => [spec.schedulePriority?.priorityClassName]);
  const selectedBy = (selectors: readonly ResourceSelector[]) => selectors.flatMap(caches.templatesFor).map(identify);
  const policyEdits = watch(policies).when(affectsClaims);

  return {
    name: 'claims',
    for: watch(templates.all)
      .when(notOwnWrite)
      .when(affectsClaims)
      .to(({ object }) => identify(object)),
    owns: [
      watch(bindings)
        .when(notOwnWrite)
        .when((change) => !isOnlyDecided(change) && affectsClaims(change))
        .to((change) => versionsIn(change).map(({ spec }) => identityOf(spec.resource))),
    ],
    watches: [
      policyEdits.to((change) => selectedBy(selectorsOf(versionsIn(change)).filter(isByName))),
      policyEdits.toAll((change) => selectedBy(selectorsOf(versionsIn(change)).filter((one) => !isByName(one)))),
      watch(priorityClasses).toAll(({ key }) => selectedBy(selectorsOf(policiesByClass.get(key)))),
      watch(overrides)
        .when(createdOrDeleted)
        .toAll(({ key }) => selectedBy(selectorsOf(caches.policiesByOverride.get(key)))),
      // A selector may name a version that has only now come to be served.
      watch(definitions).toAll(({ object }) => selectedBy(kindsDefinedBy(object).map(({ kind }) => typeOf(kind)))),
      watch(ruleChanges).toAll(({ concerns }) => templates.all.values().filter(concerns).map(identify)),
      watch(multiClusterServices)
        .when(affectsClaims)
        .to(({ object }) => serviceOf(object)),
      watch(clusters)
        .when(createdOrDeleted)
        .toAll(() => multiClusterServices.values().map(serviceOf)),
      // Bindings from an earlier version get their limits once a quota counts them.
      watch(quotaUse.quotas)
        .when((change) => countsLimits(change.object) && changed(countsLimits)(change))
        .toAll(({ object }) =>
          quotaUse.bindingsIn(object.metadata.namespace).map(({ spec }) => identityOf(spec.resource)),
        ),
    ],
    groupOf: (identity) => parseIdentity(identity).groupKind,
    reconcile: (identity, context) => reconcileClaim(caches, interpreter, identity, context),
  };
}
