// Which faults come when. A round has every kind once, and a wave is the faults that overlap.
import { SERVICES } from '@flotilla/runtime';
import { killAgent, pauseAgent } from './agent.ts';
import { machineFaults } from './machine.ts';
import { memberOutage } from './member.ts';
import { memberCutOff, networkFaults, splitBrain, unheardFailover } from './network.ts';
import { failOver, killRedis, pauseRedis } from './redis.ts';
import { killService, pauseService, restartService } from './services.ts';
import { trimLog } from './trim.ts';
import { rollingUpgrade } from './upgrade.ts';

const everyKind = (random) => [
  ...SERVICES.flatMap((service) => [killService(service), pauseService(service)]),
  restartService(random.pick(SERVICES)),
  killRedis,
  pauseRedis,
  failOver,
  memberOutage,
  killAgent,
  pauseAgent,
  trimLog(random.pick(SERVICES)),
  ...networkFaults(random),
  splitBrain,
  unheardFailover(random.pick(SERVICES)),
  memberCutOff,
  ...machineFaults(random),
];

const overlap = (a, b) => a.targets.some((target) => b.targets.includes(target));

function inWaves(faults, atOnce, timesKills) {
  const waves = [];
  for (const fault of faults) {
    const isTimed = timesKills && fault.canBeTimed === true;
    const hasRoom = (wave) =>
      !wave.isTimed && wave.faults.length < atOnce && !wave.faults.some((one) => overlap(one, fault));
    const wave = isTimed ? undefined : waves.find(hasRoom);
    if (wave) wave.faults.push(fault);
    else waves.push({ faults: [fault], isTimed });
  }
  return waves;
}

/** The upgrade comes first. In the second round, and every third after it, each kill of a service comes alone and is timed. */
export function planWaves(random, { faults: count, atOnce, only = '' }) {
  const waves = [{ faults: [rollingUpgrade], isTimed: false }];
  for (let round = 0, left = count - 1; left > 0; round++) {
    const kinds = everyKind(random).filter(({ name }) => name.match(only));
    if (kinds.length === 0) throw new Error(`no fault's name matches ${only}`);
    const faults = random.shuffled(kinds).slice(0, left);
    waves.push(...inWaves(faults, atOnce, round % 3 === 1));
    left -= faults.length;
  }
  return waves;
}
