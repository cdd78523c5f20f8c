// A client that takes the replicas in turn, tries until it has a firm answer, and records every attempt.
import { collectionPath, pathTo } from '../../support/api.ts';
import { withMetadata } from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { annotationsFor, historyKeyOf, sightingOf } from '../history.ts';
import { restTransport, scheduleTransport } from './transports.ts';

const FIRM_ANSWERS = ['OK', 'AlreadyExists', 'NotFound'];

function inTurn(transports) {
  let turns = 0;
  return (...args) => transports[turns++ % transports.length](...args);
}

export function newClient({ apis, control, services }, history, name) {
  const rest = inTurn(apis.map(restTransport));
  const schedule = inTurn(services.scheduler.map(({ grpcPort }) => scheduleTransport(grpcPort, control)));
  let attempts = 0;

  /** Resolves to the mark of the last attempt. */
  function insist(verb, object, wish, send) {
    const key = historyKeyOf(object);
    return until(`${name} can ${verb} ${key}`, async () => {
      const mark = `${name}-${++attempts}`;
      const write = { mark, verb, key, wish, sentAt: Date.now(), outcome: 'unknown' };
      history.writes.push(write);
      const { outcome, answer, body } = await send({ annotations: annotationsFor(mark) });
      const reply = body && verb !== 'delete' ? sightingOf(body) : undefined;
      Object.assign(write, { endedAt: Date.now(), outcome, answer, reply });
      if (!FIRM_ANSWERS.includes(answer)) throw new Error(answer);
      return mark;
    });
  }

  const edit = (object, spec, wish) =>
    insist('edit', object, wish, (metadata) => rest('PATCH', pathTo(object), { metadata, spec }));
  return {
    name,
    edit,
    create: (object, wish) =>
      insist('create', object, wish, (marked) => rest('POST', collectionPath(object), withMetadata(object, marked))),
    submit: (binding, wish) => insist('submit', binding, wish, (marked) => schedule(withMetadata(binding, marked))),
    async remove(object, wish) {
      // Its reply is the last chance to miss an earlier write.
      await edit(object);
      await insist('delete', object, wish, () => rest('DELETE', pathTo(object)));
    },
  };
}
