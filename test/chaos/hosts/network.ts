// The run's own network namespace is a router, and each host hangs off it in another. Faults are rules in the router.
// They apply only to what it forwards, so the run's clients and checks reach every host that has power.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { command } from './command.ts';
import { DELAY_DEVICE, startDelayLine } from './delay-line.ts';

const SUBNET = '10.0.0';
const ROUTER = `${SUBNET}.1`;
/** The mark of a packet that is to be delayed, and the routing table that leads to the delay line. */
const DELAYED = 1;

const ip = (line) => command('ip', ...line.split(' '));
const nft = (script) => command('nft', script);
const setOf = (hosts) => `{ ${hosts.map(({ address }) => address).join(', ')} }`;

/** The connections between two groups, as `ADDRESS . PORT . ADDRESS . PORT` in both directions. */
async function connectionsBetween(ones, others) {
  const seenFrom = async (host, peers) => {
    const lines = await command('ss', '--net', host.name, '-Htn', 'state', 'established');
    return [...lines.matchAll(/([\d.]+)\]?:(\d+) +(?:\[::ffff:)?([\d.]+)\]?:(\d+)/g)]
      .filter(([, , , peer]) => peers.some(({ address }) => address === peer))
      .flatMap(([, ...ends]) => [ends, [...ends.slice(2), ...ends.slice(0, 2)]].map((one) => one.join(' . ')));
  };
  // From both ends, since one may know the other only by a load balancer's address.
  const found = [...ones.map((one) => seenFrom(one, others)), ...others.map((one) => seenFrom(one, ones))];
  return [...new Set((await Promise.all(found)).flat())];
}

export async function startNetwork(run) {
  assert.deepEqual(networkInterfaces(), {}, 'the run has no network namespace of its own');
  // So that the hosts' names are the run's own too, and go when it does.
  mkdirSync('/run/netns', { recursive: true });
  await command('mount', '-t', 'tmpfs', 'netns', '/run/netns');
  const settings = { ip_forward: 1, 'conf/all/rp_filter': 0, 'conf/default/rp_filter': 0 };
  for (const [name, value] of Object.entries(settings)) writeFileSync(`/proc/sys/net/ipv4/${name}`, String(value));
  await ip('link set lo up');
  await ip(`address add ${ROUTER} dev lo`);
  // A host with no power does not answer, and nor does anything for it.
  await ip(`route add blackhole ${SUBNET}.0/24`);

  const delays = new Set();
  await startDelayLine(run, (source, destination) => {
    const has = (hosts, wanted) => hosts.some(({ address }) => address === wanted);
    const found = [...delays].find(({ from, to }) => has(from, source) && has(to, destination));
    return found?.nextDelayMs() ?? 0;
  });
  await ip(`route add default dev ${DELAY_DEVICE} table ${DELAYED}`);
  await ip(`rule add fwmark ${DELAYED} table ${DELAYED}`);
  await nft(`table ip router {
    set silent { type ipv4_addr . inet_service . ipv4_addr . inet_service; }
    chain untrack { type filter hook prerouting priority raw; iifname ${DELAY_DEVICE} notrack; }
    chain balance { type nat hook prerouting priority dstnat; }
    chain silence { type filter hook forward priority 0; ip saddr . tcp sport . ip daddr . tcp dport @silent drop; }
  }`);

  let [addresses, impairments] = [1, 0];
  const nextAddress = () => `${SUBNET}.${++addresses}`;

  /** Resolves to a function that ends it, and says how many packets it met. */
  async function impair(from, to, action) {
    const table = `ip impairment${++impairments}`;
    const rule = `iifname != ${DELAY_DEVICE} ip saddr ${setOf(from)} ip daddr ${setOf(to)} counter ${action}`;
    await nft(`table ${table} { chain impair { type filter hook prerouting priority 0; ${rule}; }; }`);
    return async () => {
      const [, packets] = /packets (\d+)/.exec(await nft(`list table ${table}`));
      await nft(`delete table ${table}`);
      return Number(packets);
    };
  }

  return {
    nextAddress,
    /** Gives a host a new namespace, with none of the connections that it had before. */
    async plug({ name, address }) {
      await ip(`netns add ${name}`);
      await ip(`link add name ${name} up type veth peer name eth0 netns ${name}`);
      await ip(`route add ${address} dev ${name} src ${ROUTER}`);
      for (const line of ['link set lo up', 'link set eth0 up', `address add ${address} peer ${ROUTER} dev eth0`]) {
        await ip(`-n ${name} ${line}`);
      }
      await ip(`-n ${name} route add default via ${ROUTER}`);
    },
    unplug: ({ name }) => ip(`link delete ${name}`).then(() => ip(`netns delete ${name}`)),
    /** Makes an address whose connections go to these hosts in turn, as a Service's do. */
    async balance(address, hosts) {
      const turns = hosts.map((host, index) => `${index} : ${host.address}`).join(', ');
      await nft(
        `add rule ip router balance ip daddr ${address} dnat to numgen inc mod ${hosts.length} map { ${turns} }`,
      );
    },
    lose: (from, to, percent) => impair(from, to, percent < 100 ? `numgen random mod 100 < ${percent} drop` : 'drop'),
    async delay(from, to, nextDelayMs) {
      const entry = { from, to, nextDelayMs };
      delays.add(entry);
      const heal = await impair(from, to, `meta mark set ${DELAYED}`);
      return () => heal().finally(() => delays.delete(entry));
    },
    /** Open connections lose every packet for good, as when a NAT forgets them, and new ones work. Says how many. */
    async silence(ones, others) {
      const directions = await connectionsBetween(ones, others);
      if (directions.length > 0) await nft(`add element ip router silent { ${directions.join(', ')} }`);
      return directions.length / 2;
    },
  };
}
