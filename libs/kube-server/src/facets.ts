// An object is read and written through its own path, `/status` or `/scale`. Each shows and changes a part of it.
import { FlotillaError } from '@flotilla/base';
import { isObject, jsonEqual, valueAt, withValueAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { invalid, type Kind, scaleSelectorOf } from '@flotilla/kube/kind';
import { admitBody } from './body.ts';
import type { ResourceRequest } from './request.ts';
import { inVersion, needsConversion } from './versions.ts';

export interface Facet {
  show(stored: KubeObject): KubeObject;
  /** The object once what the client sent has been put into it. */
  merge(stored: KubeObject, sent: unknown): KubeObject;
}

const mainFacet = (request: ResourceRequest): Facet => ({
  show: (stored) => inVersion(request.kind, stored),
  merge(stored, sent) {
    // The status comes from members, and a fault in it must not block an edit.
    const keepsStatus = request.kind.hasStatus && isObject(sent) && jsonEqual(sent.status, stored.status);
    const object = admitBody(request, keepsStatus ? { ...sent, status: undefined } : sent, stored);
    const status = needsConversion(request.kind, stored) ? undefined : stored.status;
    return request.kind.hasStatus ? { ...object, status } : object;
  },
});

const statusFacet = (request: ResourceRequest): Facet => ({
  show: (stored) => inVersion(request.kind, stored),
  merge: (stored, sent) => ({ ...stored, status: admitBody(request, sent, stored).status }),
});

const scaleFacet = (request: ResourceRequest, scale: NonNullable<Kind['scale']>): Facet => ({
  show(stored) {
    const { name, namespace, uid, resourceVersion, creationTimestamp } = stored.metadata;
    return {
      apiVersion: 'autoscaling/v1',
      kind: 'Scale',
      metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
      spec: { replicas: valueAt(stored, ...scale.specReplicas) },
      status: { replicas: valueAt(stored, ...scale.statusReplicas) ?? 0, selector: scaleSelectorOf(stored, scale) },
    };
  },
  merge(stored, sent) {
    if (!isObject(sent)) throw new FlotillaError('BadRequest', 'a Scale must be a JSON object');
    const replicas = valueAt(sent, 'spec', 'replicas') ?? 0;
    if (!Number.isInteger(replicas) || Number(replicas) < 0) {
      throw invalid(request.kind, request.name, [
        { field: 'spec.replicas', message: 'must be a whole number, 0 or more' },
      ]);
    }
    return mainFacet(request).merge(stored, withValueAt(inVersion(request.kind, stored), scale.specReplicas, replicas));
  },
});

export function facetOf(request: ResourceRequest): Facet {
  const { subresource, kind } = request;
  if (subresource === undefined) return mainFacet(request);
  if (subresource === 'status' && kind.hasStatus) return statusFacet(request);
  if (subresource === 'scale' && kind.scale) return scaleFacet(request, kind.scale);
  throw new FlotillaError('NotFound', `${kind.plural} have no subresource "${subresource}" here`);
}
