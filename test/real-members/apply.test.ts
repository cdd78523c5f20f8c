// The same random writes go to Flotilla and to a real API server, which must then agree.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { pathTo } from '../support/api.ts';
import * as make from '../support/objects.ts';
import { controlPlane, members } from './fleet.ts';

let fleet;
beforeAll(async () => void (fleet = await controlPlane([])));
afterAll(() => fleet.dispose());

const some = (fields) => fc.record(fields, { requiredKeys: [] });
const value = fc.constantFrom('x', 'y');
const named = (names, fields) =>
  fc.uniqueArray(
    fc.record(
      { name: fc.constantFrom(...names), ...fields },
      { requiredKeys: ['name', 'image', 'value'].filter((key) => key === 'name' || key in fields) },
    ),
    {
      minLength: 1,
      selector: ({ name }) => name,
    },
  );
const ports = fc.uniqueArray(fc.record({ containerPort: fc.constantFrom(80, 81) }), {
  minLength: 1,
  selector: ({ containerPort }) => containerPort,
});
const container = {
  image: value,
  args: fc.array(value, { minLength: 1, maxLength: 2 }),
  env: named(['A', 'B'], { value }),
  ports,
};

const write = fc.record({
  manager: fc.constantFrom('one', 'two', 'three'),
  how: fc.constantFrom('apply', 'apply', 'force', 'patch'),
  labels: some({ a: value, b: value }),
  spec: some({ minReadySeconds: fc.constantFrom(1, 2) }),
  pod: fc.record(
    {
      containers: named(['c', 'd', 'e'], container),
      nodeSelector: some({ k: value, l: value }).filter((one) => Object.keys(one).length > 0),
    },
    { requiredKeys: ['containers'] },
  ),
});

async function outcomeOn(api, name, { manager, how, labels, spec, pod }) {
  const base = make.deployment('default', name);
  const sent = {
    ...make.withMetadata(base, { labels: Object.keys(labels).length > 0 ? labels : undefined }),
    spec: { ...base.spec, ...spec, template: { ...base.spec.template, spec: pod } },
  };
  const type = how === 'patch' ? 'strategic-merge-patch+json' : 'apply-patch+yaml';
  const path = `${pathTo(sent)}?fieldManager=${manager}${how === 'force' ? '&force=true' : ''}`;
  const { code, text } = await api.raw('PATCH', path, JSON.stringify(sent), { 'content-type': `application/${type}` });
  const reply = JSON.parse(text);
  if (code >= 300) {
    return {
      code,
      conflicts:
        code === 409 ? reply.details.causes.map(({ field, message }) => `${field} ${message}`).sort() : undefined,
    };
  }
  const { containers, nodeSelector } = reply.spec.template.spec;
  return {
    code,
    labels: reply.metadata.labels,
    minReadySeconds: reply.spec.minReadySeconds,
    nodeSelector,
    containers: Object.fromEntries(
      containers.map(({ name, image, args, env = [], ports = [] }) => [
        name,
        {
          image,
          args,
          env: Object.fromEntries(env.map((one) => [one.name, one.value])),
          ports: ports.map((one) => one.containerPort).sort(),
        },
      ]),
    ),
    appliers: Object.fromEntries(
      reply.metadata.managedFields
        .filter(({ operation }) => operation === 'Apply')
        .map((one) => [one.manager, one.fieldsV1]),
    ),
  };
}

test('server-side apply gives the objects, owners and conflicts that Kubernetes does', async () => {
  const agreement = fc.asyncProperty(fc.array(write, { minLength: 2, maxLength: 6 }), async (writes) => {
    const name = make.uniqueName();
    for (const one of writes) {
      const [ours, theirs] = await Promise.all(
        [fleet.control, members.member3].map((api) => outcomeOn(api, name, one)),
      );
      expect(ours).toEqual(theirs);
    }
  });
  await fc.assert(agreement, { seed: 7, numRuns: 150 });
}, 180_000);
