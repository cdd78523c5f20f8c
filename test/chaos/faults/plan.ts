// Which faults come when. A round has every kind once, and a wave is the faults that overlap.
import { SERVICES } from '@flotilla/runtime';
import { cutAgentsOff, killAgent, pauseAgent } from './agent.ts';
import { memberOutage } from './member.ts';
import { failOver, killRedis, pauseRedis } from './redis.ts';
import { killService, pauseService } from './services.ts';
import { trimLog } from './trim.ts';

const everyKind = (random) => [
  ...SERVICES.flatMap((service) => [killService(service), pauseService(service)]),
  killRedis,
  pauseRedis,
  failOver,
  memberOutage,
  killAgent,
  pauseAgent,
  cutAgentsOff,
  trimLog(random.pick(SERVICES)),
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

/** In the second round, and every third after it, each kill of a service comes alone and is timed. */
export function planWaves(random, count, atOnce) {
  const waves = [];
  for (let round = 0, left = count; left > 0; round++) {
    const faults = random.shuffled(everyKind(random)).slice(0, left);
    waves.push(...inWaves(faults, atOnce, round % 3 === 1));
    left -= faults.length;
  }
  return waves;
}
