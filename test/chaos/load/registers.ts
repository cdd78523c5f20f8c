// Clients that share a ConfigMap as a register. Each keeps to one replica of the API, so that one can be behind the other.
import { setTimeout as sleep } from 'node:timers/promises';
import { collectionPath, pathTo } from '../../support/api.ts';
import * as make from '../../support/objects.ts';
import { NAMESPACE } from './kinds.ts';
import { restTransport } from './transports.ts';

/** Then they go on to a new register, since the search for an order grows quickly with both. */
const [MAX_ANSWERED, MAX_UNKNOWN] = [200, 8];
const VERBS = ['get', 'get', 'list', 'list', 'write', 'write', 'rewrite', 'swap', 'swap', 'create', 'create'];

const register = (name, value) => make.configMap(NAMESPACE, name, { value });

function requestFor({ key, verb, value, expected }) {
  const [object, path] = [register(key, value), '/data/value'];
  const swap = [
    { op: 'test', path, value: expected },
    { op: 'replace', path, value },
  ];
  return {
    get: ['GET', pathTo(object)],
    list: ['GET', `${collectionPath(object)}?fieldSelector=metadata.name=${key}`],
    create: ['POST', collectionPath(object), object],
    write: ['PATCH', pathTo(object), { data: object.data }],
    swap: ['PATCH', pathTo(object), swap],
    delete: ['DELETE', pathTo(object)],
  }[verb];
}

export function shareRegisters(apis, history, randomFor, signal) {
  let current = { number: 1, answered: 0, unknown: 0 };

  async function use(api, name) {
    const [send, random] = [restTransport(api), randomFor(name)];
    let [values, seen] = [0, ''];
    for (; !signal.aborted; await sleep(random.between(0, 600))) {
      const [used, choice] = [current, random.between(0, 40) === 0 ? 'delete' : random.pick(VERBS)];
      // To write what it last saw may change nothing, and must still take its place in the order.
      const [verb, value] = choice === 'rewrite' ? ['write', seen] : [choice, `${name}-${++values}`];
      const operation = { key: `register${used.number}`, verb, value, expected: seen, sentAt: Date.now() };
      const { body, ...result } = await send(...requestFor(operation));
      const read = (verb === 'list' ? body?.items[0] : body)?.data?.value;
      history.operations.push({ ...operation, ...result, read, endedAt: Date.now() });
      seen = read ?? seen;
      if (result.outcome === 'acknowledged') used.answered++;
      if (result.outcome === 'unknown') used.unknown++;
      const isFull = used.answered >= MAX_ANSWERED || used.unknown >= MAX_UNKNOWN;
      if (isFull && used === current) current = { number: used.number + 1, answered: 0, unknown: 0 };
    }
  }
  return Promise.all(apis.flatMap((api) => [1, 2].map((index) => use(api, `${api.name}-${index}`))));
}
