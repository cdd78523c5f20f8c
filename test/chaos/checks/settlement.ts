// At the end, bindings follow their policies, members hold what the bindings say, and all generations are observed.
import { isDeepStrictEqual } from 'node:util';
import { conditionIn } from '../../support/objects.ts';
import { marksOn } from '../history.ts';

const nameOf = ({ metadata }) => metadata.name;
const named = (objects, name) => objects.find((one) => nameOf(one) === name);
const originOf = (binding) => binding?.metadata.annotations?.['flotilla.dev/origin'];
const clustersIn = (placement) => placement?.clusterAffinity?.clusterNames ?? [];
const contentOf = (workload) => ({
  image: workload.spec.template.spec.containers[0].image,
  marks: marksOn(workload).sort(),
});

function* compare(problem, object, actual, expected) {
  if (!isDeepStrictEqual(actual, expected)) yield { problem, name: nameOf(object), actual, expected };
}

function* ofTemplate(template, { policies, bindings }) {
  const binding = bindings.find(({ spec }) => spec.resource.name === nameOf(template));
  const selecting = policies.filter(({ spec }) => spec.resourceSelectors[0].name === nameOf(template));
  if (selecting.length > 0) {
    const placements = selecting.map(({ spec }) => clustersIn(spec.placement));
    const placement = clustersIn(binding?.spec.placement);
    yield* compare(
      'the binding does not follow its policy and template',
      template,
      [originOf(binding), binding?.spec.replicas, placement],
      ['policy', template.spec.replicas, placements.find((one) => isDeepStrictEqual(one, placement)) ?? placements[0]],
    );
  }
  if (binding?.spec.clusters?.length && originOf(binding) !== 'released') {
    const { status, metadata } = template;
    yield* compare(
      "the template's generation is not observed",
      template,
      status?.observedGeneration,
      metadata.generation,
    );
  }
}

function* ofBinding(binding, { templates }) {
  const { metadata, spec, status } = binding;
  const observed = status?.schedulerObservedGeneration;
  yield* compare("the binding's generation is not observed", binding, observed, metadata.generation);
  if (!named(templates, spec.resource.name)) {
    yield* compare('the binding has outlived its template', binding, originOf(binding), 'submitted');
    return;
  }
  const shares = spec.clusters ?? [];
  const isDivided = spec.placement.replicaScheduling?.replicaSchedulingType === 'Divided';
  const allowed = shares.filter(({ name }) => clustersIn(spec.placement).includes(name));
  const placed = allowed.reduce((sum, { replicas }) => sum + replicas, 0);
  yield* compare('the binding names a cluster that its placement does not', binding, shares, allowed);
  yield* compare('not all replicas are placed', binding, placed, spec.replicas * (isDivided ? 1 : shares.length || 1));
  yield* compare('the binding is not applied', binding, conditionIn(binding, 'FullyApplied')?.status, 'True');
}

function* ofMember(member, copies, { templates, bindings }) {
  const due = bindings.flatMap((binding) => {
    const template = named(templates, binding.spec.resource.name);
    const share = binding.spec.clusters?.find(({ name }) => name === member);
    return template && share ? [{ template, share, isReleased: originOf(binding) === 'released' }] : [];
  });
  for (const copy of copies) {
    const isDue = due.some(({ template }) => nameOf(template) === nameOf(copy));
    if (!isDue) yield { problem: `${member} has a stray copy`, name: nameOf(copy) };
  }
  for (const { template, share, isReleased } of due) {
    const copy = named(copies, nameOf(template));
    if (!copy) yield { problem: `${member} lacks a copy`, name: nameOf(template) };
    // A released template's edits go nowhere.
    else if (!isReleased) {
      yield* compare(
        `${member} has a stale copy`,
        copy,
        { ...contentOf(copy), replicas: copy.spec.replicas },
        { ...contentOf(template), replicas: share.replicas },
      );
    }
  }
}

/** The state is `{ templates, policies, bindings, works, copies }`, with the copies by member. */
export const unsettled = (state) => [
  ...state.templates.flatMap((template) => [...ofTemplate(template, state)]),
  ...state.bindings.flatMap((binding) => [...ofBinding(binding, state)]),
  ...Object.entries(state.copies).flatMap(([member, copies]) => [...ofMember(member, copies, state)]),
  ...[...state.templates, ...state.policies, ...state.bindings, ...state.works]
    .filter(({ metadata }) => metadata.deletionTimestamp)
    .map((object) => ({ problem: `the ${object.kind} is still being deleted`, name: nameOf(object) })),
];
