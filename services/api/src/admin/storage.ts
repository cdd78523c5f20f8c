import { actionOn } from '@flotilla/auth';
import { stringAt } from '@flotilla/base/json';
import { ResourceBinding } from '@flotilla/kinds/binding';
import { builtIn } from '@flotilla/kube/built-in';
import { mayBeCapped } from '@flotilla/runtime';
import { Type } from '@sinclair/typebox';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, passes } from './query.ts';

const amount = Type.Object({ objects: Type.Integer(), bytes: Type.Integer() });

const item = Type.Object({
  namespace: Type.String(),
  used: amount,
  cap: Type.Partial(amount, { description: 'What it leaves out has no cap' }),
  full: Type.Boolean({ description: 'It has reached one of its caps' }),
});

export const storageQuery = adminQuery({
  path: '/storage',
  summary: 'What each namespace stores in the control plane, and its cap',
  query: pagedQuery({ namespace: Type.String({ minLength: 1 }), full: item.properties.full }),
  needs: (query) => [actionOn('list', ResourceBinding, { namespace: stringAt(query, 'namespace') })],
  reply: pageSchema(item),
  answer(query, { objectsOf, storageCaps: caps }) {
    const matching = objectsOf(builtIn.Namespace)
      .map(({ metadata }) => metadata.name)
      .filter((name) => mayBeCapped(name) && passes(query.namespace, name))
      .filter((name) => query.full === undefined || query.full === caps.isFull(name));
    const describe = (namespace: string) => ({
      namespace,
      used: caps.useOf(namespace),
      cap: caps.capOf(namespace) ?? {},
      full: caps.isFull(namespace),
    });
    return pageOf(matching, (name) => name, describe, query);
  },
});
