// A client that takes the replicas in turn, tries until it has a firm answer, and records every attempt.
import { collectionPath, pathTo } from '../../support/api.ts';
import { withMetadata } from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { annotationsFor, historyKeyOf, observationOf } from '../history.ts';
import { restTransport, scheduleTransport } from './transports.ts';

const DEFINITE_ANSWERS = ['OK', 'AlreadyExists', 'NotFound'];

function inTurn(transports) {
  let turns = 0;
  return (...args) => transports[turns++ % transports.length](...args);
}

export function newClient({ apis, control, services }, history, name) {
  const rest = inTurn(apis.map(restTransport));
  const schedule = inTurn(services.scheduler.map(({ grpcPort }) => scheduleTransport(grpcPort, control)));
  let attempts = 0;

  /** Resolves to the mark of the last attempt. */
  function retryUntilAnswered(verb, object, intent, send) {
    const key = historyKeyOf(object);
    return until(`${name} can ${verb} ${key}`, async () => {
      const mark = `${name}-${++attempts}`;
      const write = { mark, verb, key, intent, sentAt: Date.now(), outcome: 'unknown' };
      history.writes.push(write);
      const { outcome, answer, body } = await send({ annotations: annotationsFor(mark) });
      const reply = body && verb !== 'delete' ? observationOf(body) : undefined;
      Object.assign(write, { endedAt: Date.now(), outcome, answer, reply });
      if (!DEFINITE_ANSWERS.includes(answer)) throw new Error(answer);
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
