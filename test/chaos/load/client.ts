// A client that takes the replicas in turn, tries until it has a firm answer, and records every attempt.
import { collectionPath, pathTo } from '../../support/api.ts';
import { withMetadata } from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { annotationsFor, historyKeyOf, observationOf } from '../history.ts';
import { GRPC_PORT } from '../stack/services.ts';
import { restTransport, scheduleTransport } from './transports.ts';

const DEFINITE_ANSWERS = ['OK', 'AlreadyExists', 'NotFound'];

function requireDefinite({ answer, message, isInDoubt }) {
  if (isInDoubt || !DEFINITE_ANSWERS.includes(answer)) throw new Error(`${answer}: ${message}`);
}

function inTurn(transports) {
  let turns = 0;
  return (...args) => transports[turns++ % transports.length](...args);
}

/** For the parts of the load that are judged by what the members get. It records nothing. */
export function newPlainClient(apis) {
  const rest = inTurn(apis.map(restTransport));
  async function send(method, path, content) {
    const { body } = await until(`${method} ${path} is answered`, async () => {
      const result = await rest(method, path, content);
      requireDefinite(result);
      return result;
    });
    return body;
  }
  return {
    async create(...objects) {
      for (const object of objects) await send('POST', collectionPath(object), object);
    },
    get: (object) => send('GET', pathTo(object)),
    patch: (object, change) => send('PATCH', pathTo(object), change),
    remove: (object) => send('DELETE', pathTo(object), { propagationPolicy: 'Background' }),
  };
}

export function newClient({ apis, control, services }, history, name) {
  const rest = inTurn(apis.map(restTransport));
  const schedule = inTurn(
    services.scheduler.map(({ host }) => scheduleTransport(`${host.address}:${GRPC_PORT}`, control)),
  );
  let attempts = 0;

  /** Resolves to the mark of the last attempt. */
  function retryUntilAnswered(verb, object, intent, send) {
    const key = historyKeyOf(object);
    return until(`${name} can ${verb} ${key}`, async () => {
      const mark = `${name}-${++attempts}`;
      const write = { mark, verb, key, intent, sentAt: Date.now(), outcome: 'unknown' };
      history.writes.push(write);
      const { body, ...result } = await send({ annotations: annotationsFor(mark) });
      const reply = body && verb !== 'delete' ? observationOf(body) : undefined;
      Object.assign(write, result, { endedAt: Date.now(), reply });
      requireDefinite(result);
      return mark;
    });
  }

  const edit = (object, spec, intent) =>
    retryUntilAnswered('edit', object, intent, (metadata) => rest('PATCH', pathTo(object), { metadata, spec }));
  return {
    name,
    edit,
    create: (object, intent) =>
      retryUntilAnswered('create', object, intent, (marked) =>
        rest('POST', collectionPath(object), withMetadata(object, marked)),
      ),
    submit: (binding, intent) =>
      retryUntilAnswered('submit', binding, intent, (marked) => schedule(withMetadata(binding, marked))),
    async remove(object, intent) {
      // Its reply is the last chance to miss an earlier write.
      await edit(object);
      await retryUntilAnswered('delete', object, intent, () => rest('DELETE', pathTo(object)));
    },
  };
}
