// The reconcile loop, and the terms in which a controller says what it watches. It knows no store.
//
//   manager.add({
//     name: 'works',
//     for: watch(bindings).when(generationChanged),
//     owns: [watch(works).to(({ object }) => bindingKeyOf(object))],
//     watches: [watch(clusters).when(labelsChanged).toAll(({ key }) => bindingsOn(key))],
//     reconcile: (key, { commit }) => commit(planWorks(key)),
//   });
export { Controller } from './controller.ts';
export { Deadline } from './deadline.ts';
export { Fifo } from './fifo.ts';
export { createControllerMetrics, metricsIn } from './metrics.ts';
export {
  changed,
  createdOrDeleted,
  deleted,
  generationChanged,
  keysOf,
  notOwnWrite,
  versionsIn,
} from './predicates.ts';
export { RECONCILES_PER_KEY_PER_SECOND } from './rate-limit.ts';
export { type Change, Channel, type Lister, type Source, type Urgency } from './source.ts';
export type { ControllerHost, ControllerSpec, Outcome } from './spec.ts';
export { TimeSlice } from './time-slice.ts';
export { watch, type Watch } from './watch.ts';
