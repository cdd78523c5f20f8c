// What can go wrong in a run. Each fault returns its line in the story.
import { STORE } from './database.ts';

const seconds = (milliseconds) => `${milliseconds / 1000} s`;
const anyProcess = ({ chance, processes, agents }) => chance.pick([...processes, ...agents]);
const running = (service, { processes }) => processes.filter(({ services }) => services.includes(service));

function killProcess(world) {
  const [process, length] = [anyProcess(world), world.chance.between(0, 15_000)];
  process.kill(length);
  world.healAfter(length);
  return `kill ${process.name} for ${seconds(length)}`;
}

function pauseProcess(world) {
  const [process, length] = [anyProcess(world), world.chance.between(1000, 25_000)];
  process.pause(length);
  world.healAfter(length);
  return `pause ${process.name} for ${seconds(length)}`;
}

/** Between reading a copy and writing it, for longer than its lease. Its clock may hide that any time has passed. */
function pauseBeforeWrite(world) {
  const { chance, time, healAfter } = world;
  const [process, length] = [chance.pick(running('executor', world)), chance.between(9000, 20_000)];
  const setsClockBack = chance.oneIn(2);
  process.onRead = (url) => {
    if (!url.includes('/namespaces/') || !world.network.isRough) return;
    process.onRead = undefined;
    process.pause(length);
    if (setsClockBack) setClock(world, process, -length, length + 1000);
    healAfter(length);
    world.log(`  ${process.name} is paused for ${seconds(length)}${setsClockBack ? ', and its clock with it' : ''}`);
  };
  time.after(60_000, () => (process.onRead = undefined));
  return `pause ${process.name} when it next reads a copy`;
}

function takeDown({ chance, healAfter, database, members }) {
  const [victim, length] = [chance.pick([database, ...members]), chance.between(100, 30_000)];
  victim.isDown = true;
  healAfter(length, () => (victim.isDown = false));
  return `take ${victim.name ?? 'the store'} down for ${seconds(length)}`;
}

function restartStore({ chance, database }) {
  const lost = chance.oneIn(2) ? database.restart(chance.between(1, 20)) : database.restart(0);
  return `restart the store, which loses ${lost} commits`;
}

function silenceWatch({ chance, healAfter, members }) {
  const [member, length] = [chance.pick(members), chance.between(1000, 60_000)];
  member.unwatchable.add('deployments').add('jobs');
  healAfter(length, () => member.unwatchable.clear());
  return `hide the workloads of ${member.name} from lists and watches for ${seconds(length)}`;
}

/** Longer than the sender waits, so that the Work can be gone by then. */
function delayCreates({ chance, healAfter, members }) {
  const [member, length] = [chance.pick(members), chance.between(5000, 15_000)];
  member.createsLateByMs = chance.between(31_000, 40_000);
  healAfter(length, () => (member.createsLateByMs = 0));
  return `have creates reach ${member.name} ${seconds(member.createsLateByMs)} late, for ${seconds(length)}`;
}

/** Two hosts that talk to each other. The first makes the connections. */
function anyLink(world) {
  const { chance, processes, agents, members } = world;
  const [process, agent] = [chance.pick(processes), agents.length > 0 && chance.pick(agents)];
  const link = chance.pick([
    [process, { name: STORE }],
    [chance.pick(running('executor', world)), { name: STORE }],
    [chance.pick(running('executor', world)), chance.pick(members)],
    [process, chance.pick(processes.filter((other) => other !== process))],
    ...(agent ? [agent.member, chance.pick(running('gateway', world))].map((peer) => [agent, peer]) : []),
  ]);
  return link.map(({ name }) => name);
}

function partition(world) {
  const { chance, network, healAfter } = world;
  const [[one, other], holds] = [anyLink(world), chance.oneIn(2)];
  const length = chance.between(1000, holds ? 35_000 : 60_000);
  const [there, back] = [
    [one, other],
    [other, one],
  ];
  const directions = chance.pick([[there], [back], [there, back]]);
  for (const [from, to] of directions) network.partition(from, to, length, holds);
  healAfter(length);
  const what = directions.length === 2 ? `between ${one} and ${other}` : `from ${directions[0].join(' to ')}`;
  return `${holds ? 'hold up' : 'drop'} all ${what} for ${seconds(length)}`;
}

function silenceConnections(world) {
  const [one, other] = anyLink(world);
  world.network.silence(one, other);
  return `have the connections between ${one} and ${other} go silent`;
}

/** A run has to outlast the times that were stored by a clock that was ahead, so it does not jump far that way. */
const CLOCK_JUMPS_MS = [-1_800_000, -120_000, -10_000, 10_000, 120_000];

/** It jumps a second time when it is put right. */
function setClock(world, process, jumpMs, length) {
  process.clockOffsetMs = jumpMs;
  world.latestShown = Math.max(world.latestShown ?? 0, world.time.now() + length + jumpMs);
  world.healAfter(length, () => (process.clockOffsetMs = 0));
}

function jumpClock(world) {
  const { chance } = world;
  const [process, jumpMs, length] = [anyProcess(world), chance.pick(CLOCK_JUMPS_MS), chance.between(1000, 40_000)];
  setClock(world, process, jumpMs, length);
  return `set the clock of ${process.name} ${seconds(Math.abs(jumpMs))} ${jumpMs < 0 ? 'back' : 'forward'} for ${seconds(length)}`;
}

function cutOff({ chance, healAfter, agents }) {
  const [{ member }, length] = [chance.pick(agents), chance.between(1000, 70_000)];
  member.isCutOff = true;
  healAfter(length, () => (member.isCutOff = false));
  return `cut the agents of ${member.name} off for ${seconds(length)}`;
}

const FAULTS = [
  ...[killProcess, killProcess, pauseProcess, pauseProcess, takeDown, restartStore, silenceWatch, delayCreates],
  ...[partition, partition, partition, silenceConnections, jumpClock, pauseBeforeWrite],
];

export const faultsOf = ({ agents }) => (agents.length > 0 ? [...FAULTS, cutOff, cutOff, cutOff] : FAULTS);
