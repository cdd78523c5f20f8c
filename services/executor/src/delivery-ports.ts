// The ports of `libs/delivery`, over the store.
import { FlotillaError } from '@flotilla/base';
import type { DeliveryContext, WorkSource } from '@flotilla/delivery';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import { Work, WORK_FINALIZER } from '@flotilla/kinds/work';
import { uidOf, withoutFinalizer } from '@flotilla/kube';
import { IDENTITY_NAMESPACE } from '@flotilla/kube/built-in';
import type { ReconcileContext } from '@flotilla/runtime';
import { create, put } from '@flotilla/store';
import type { Caches } from './caches.ts';

export const workSourceFor = (cluster: string, caches: Caches): WorkSource => ({
  works: caches.worksOn(cluster),
  withdrawals: caches.withdrawalsOn(cluster),
  withdrawalsOf: (key) => caches.withdrawalsByWork.get(key),
  clusters: caches.clusterNamed(cluster),
  controlPlane() {
    const identity = caches.namespaces.get(IDENTITY_NAMESPACE);
    if (identity) return uidOf(identity);
    throw new FlotillaError('ServiceUnavailable', 'the api service has not set the control plane up yet');
  },
});

export const deliveryContextOf = (context: ReconcileContext): DeliveryContext => ({
  deadline: context.deadline,
  isBulk: context.isBulk,
  lease: { check: context.checkLease, confirm: context.confirmLease },
  sink: {
    recordEvent: context.recordEvent,
    report: (work, status, events) => context.commit([put(Work, work, { ...work, status }), ...events]),
    release: (work, withdrawal) =>
      context.commit([
        put(Work, work, withoutFinalizer(work, WORK_FINALIZER)),
        ...(withdrawal ? [create(Withdrawal, withdrawal)] : []),
      ]),
  },
});
