// Lua runs on threads, which a simulated clock cannot order. Here the text of a script names a function that stands in.
import { FlotillaError } from '@flotilla/base';

const failing = (final) => () => {
  throw new FlotillaError('Invalid', 'it failed', { final });
};

const SCRIPTS = {
  'always fails': failing(true),
  'fails by os.time': failing(true),
  'runs out of time': failing(false),
  'one more replica': ({ spec }) => spec.replicas + 1,
  'a minute to be ready': (object, replicas) => ({
    ...object,
    spec: { ...object.spec, replicas, minReadySeconds: 60 },
  }),
  'sets the replicas': (object, replicas) => ({ ...object, spec: { ...object.spec, replicas } }),
  'never healthy': () => false,
  'one collision': (object) => ({ ...object, status: { collisionCount: 1 } }),
  'needs the ConfigMap extra': () => [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'extra' }],
};

export const scriptPool = {
  run: async (_lane, { script, call }) => [SCRIPTS[script](...call.input)],
  withWaitLimit: (_limitMs, signal, task) => task(signal),
};
