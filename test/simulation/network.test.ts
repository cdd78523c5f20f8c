import { expect, test } from 'vitest';
import { chanceFrom } from './chance.ts';
import { Network } from './network.ts';
import { ProcessClock, VirtualTime } from './time.ts';

function rig() {
  const time = new VirtualTime();
  const [network, client, seen] = [new Network(time, chanceFrom(1), 1), new ProcessClock(time), []];
  const note = (what) => seen.push(`${what} at ${Math.floor((time.now() - time.start) / 1000)}`);
  const call = () =>
    network
      .call(client, () => note('served'), { to: 'server', timeout: 5000 })
      .then(
        () => note('answered'),
        () => note('failed'),
      );
  async function* ticks() {
    for (let count = 0; count < 2; count++) yield await new Promise((resolve) => time.after(1000, resolve));
  }
  async function read() {
    const items = network.stream(client, ticks(), { from: 'server', timeout: 5000 });
    try {
      while (!(await items.next()).done) note('item');
    } catch {
      note('broken');
    }
  }
  return { time, network, seen, call, read };
}

test.each([
  ['drops requests', ['client', 'server', 8000, false], ['failed at 5']],
  ['drops replies', ['server', 'client', 8000, false], ['served at 0', 'failed at 5']],
  ['holds requests up', ['client', 'server', 8000, true], ['failed at 5', 'served at 8']],
  ['is between others', ['client', 'other', 8000, false], ['served at 0', 'answered at 0']],
])('a call across a partition that %s', async (_, partition, expected) => {
  const { time, network, seen, call } = rig();
  network.partition(...partition);
  void call();
  await time.pass(10_000);
  expect(seen).toEqual(expected);
});

test.each([
  [3000, ['item at 3', 'item at 4']],
  [8000, ['broken at 5']],
])('a stream across a partition of %d ms', async (length, expected) => {
  const { time, network, seen, read } = rig();
  network.partition('server', 'client', length);
  void read();
  await time.pass(10_000);
  expect(seen).toEqual(expected);
});

test('connections that go silent time out, and the next ones work', async () => {
  const { time, network, seen, call, read } = rig();
  void read().then(read);
  await time.pass(1500);
  network.silence('client', 'server');
  void call().then(call);
  await time.pass(6000);
  expect(seen).toEqual(['item at 1', 'broken at 6', 'failed at 6', 'served at 6', 'answered at 6', 'item at 7']);
});
