// The metrics' names, types, labels and label values.
import { grpcClient } from '../../support/grpc.ts';
import { scrape } from '../../support/metrics.ts';
import * as make from '../../support/objects.ts';

/** Of prom-client's own, those that every system and every version of Node has. */
const PORTABLE = /^(flotilla_|process_(cpu|start_time|resident_memory)|nodejs_(eventloop_lag|heap_size))/;
const UNARY_RPCS = {
  Scheduler: ['Schedule'],
  Binding: ['Get', 'List', 'Delete', 'Render'],
  Detector: ['Match'],
  Interpreter: ['Interpret'],
};

/** A series appears with its first count. A refusal counts too. */
async function makeCalls({ control, grpcPort }) {
  const map = make.configMap('default', 'settings');
  await control.create(map);
  await control.patch(map, { data: { key: 'edited' } });
  await control.remove(map);
  await control.get(map);
  const calls = Object.entries(UNARY_RPCS).flatMap(([service, methods]) => {
    const client = grpcClient(service, grpcPort, control);
    return methods.map((method) => client.call(method, {}));
  });
  await Promise.allSettled(calls);
}

export async function describeMetrics(flotilla) {
  await makeCalls(flotilla);
  const { types, samples } = await scrape(flotilla.control);
  // Which controllers have run, and how that went, is a matter of timing. Every controller has a queue, and
  // reconcile-results.test.ts has the results.
  const isCertain = (name, label) => label !== 'result' && (label !== 'controller' || name === 'flotilla_queue_length');
  return [
    ...Object.entries(types).flatMap(([name, type]) => (PORTABLE.test(name) ? `${name} is a ${type}` : [])),
    ...samples
      .filter(({ name }) => name.startsWith('flotilla_'))
      .flatMap(({ name, labels }) =>
        Object.entries(labels).flatMap(([label, value]) => [
          `${name} has the label ${label}`,
          ...(isCertain(name, label) ? [`${name} has ${label}="${value}"`] : []),
        ]),
      ),
  ];
}
