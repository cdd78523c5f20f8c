import { hasCode, revisionOf } from '@flotilla/model';
import { collectionPath } from '../../support/api.ts';
import * as make from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { POLICIES } from '../load/kinds.ts';
import { busiestOf } from './services.ts';

const BALLAST = make.configMap('kube-system', 'ballast', { weight: 'x'.repeat(1_000_000) });

/** Writes until the log has dropped all that it holds now. Each edit logs the ballast twice: as it was, and as it is. */
async function overflowLog(api) {
  const revision = revisionOf(await api.create(BALLAST));
  const listAsItWas = `${collectionPath(POLICIES)}?limit=1&resourceVersionMatch=Exact&resourceVersion=${revision}`;
  let edits = 0;
  async function isTrimmed() {
    await api.patch(BALLAST, { data: { edits: String(++edits) } });
    return api.call('GET', listAsItWas).then(
      () => false,
      (error) => hasCode(error, 'Expired'),
    );
  }
  await until('the log is trimmed', isTrimmed, { interval: 0 });
  await api.remove(BALLAST);
  return edits;
}

/** A watcher and a paused replica of this service fall behind the log. A failover would expire them without a trim. */
export const trimLog = (service) => ({
  name: 'trimmed log',
  targets: [service, 'api', 'redis'],
  async inject({ stack, load, random }) {
    const [victim, watcher] = [await busiestOf(stack.services[service]), random.pick(load.watchers)];
    victim.pause();
    const watch = watcher.hold();
    const edits = await overflowLog(stack.apis[stack.services.api.findIndex((one) => one !== victim)]);
    victim.resume();
    watcher.release();
    await until('the watcher that fell behind gets a 410', () => watch.expired);
    return { victim: `${victim.name} and watcher ${watch.watcher}, after ${edits} large edits` };
  },
});
