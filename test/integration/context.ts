import { beforeEach, expect } from 'vitest';
import { copiesOn } from '../support/api.ts';
import { grpcClient } from '../support/grpc.ts';
import { bindingOf, namespace, referenceTo, uniqueName } from '../support/objects.ts';

/** Gives each test a namespace, and the ways into the stack as it now is. */
export function useStack(currentStack) {
  const rpc = (service, headers) => {
    const { ports, control, serviceToken } = currentStack();
    return grpcClient(
      service,
      ports[service.toLowerCase()],
      service === 'Interpreter' ? { ...control, token: serviceToken } : control,
      headers,
    );
  };
  const context = {
    ns: '',
    get control() {
      return currentStack().control;
    },
    rpc,
    schedule: (request) => rpc('Scheduler').call('Schedule', request),
    placed: (object, read) => expect.poll(() => copiesOn(currentStack().members, object, read)),
    admin: (query) => currentStack().control.call('GET', `/admin/v1/${query}`),
  };
  beforeEach(async () => {
    context.ns = uniqueName();
    await context.control.create(namespace(context.ns));
  });
  return context;
}

/** The request that submits a binding for this object. */
export const submitting = (object, placement, spec) => ({
  binding: {
    metadata: { ...bindingOf(object).metadata, labels: object.metadata.labels },
    spec: { resource: referenceTo(object), replicas: object.spec?.replicas, placement, ...spec },
  },
});
