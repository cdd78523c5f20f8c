// Shows that the watches are enough, and that each is needed: with any one taken out, a sweep finds work left undone.
import { SERVICES } from '@flotilla/runtime';
import { Process } from './process.ts';
import { checkSweep, settles } from './rest.ts';
import { SCENES } from './scenes.ts';
import { CLUSTERS, emptyWorld, joiningOf } from './world.ts';

/** Longer than the time between two probes, and than any wait of a controller in these scenes. */
const QUIET_MS = 6000;

/** Plays a scene with no faults, and sweeps after each step. `adaptWatch` is given each watch and its name. */
async function play({ steps, quietMs = QUIET_MS }, adaptWatch, layout = [SERVICES]) {
  const world = emptyWorld(1);
  world.adapt = (spec) => {
    // Each member has a controller of its own, with the same watches.
    const adapt = (watch, place) => adaptWatch(watch, `${spec.name.replace(/\/.*/, '/*')}: ${place} (${watch.name})`);
    const adaptAll = (field) => spec[field]?.map((watch, index) => adapt(watch, `${field}[${index}]`));
    return { ...spec, for: spec.for && adapt(spec.for, 'for'), owns: adaptAll('owns'), watches: adaptAll('watches') };
  };
  world.processes = layout.map((services) => new Process(world, services.join('+'), services));
  for (const process of world.processes) process.start();
  await world.time.pass(1000);

  for (const [index, step] of [CLUSTERS.flatMap(joiningOf), ...steps].entries()) {
    if (typeof step === 'function') await step(world);
    else for (const object of [step].flat()) await world.apply(object);
    if (await settles(world, quietMs)) await checkSweep(world);
    else world.fail('it does not settle');
    if (world.violations.length > 0) return `step ${index}: ${world.violations[0]}`;
  }
  return undefined;
}

/** What goes wrong with every watch in place, and for each watch the scenes in which it led to a key. */
export async function playAllScenes() {
  const [faults, scenesByWatch] = [[], new Map()];
  for (const scene of SCENES) {
    const fault = await play(scene, (watch, name) => {
      const scenes = scenesByWatch.get(name) ?? new Set();
      scenesByWatch.set(name, scenes);
      const noting = (controller) => ({
        ...controller,
        enqueue: (...key) => (scenes.add(scene), controller.enqueue(...key)),
      });
      return { ...watch, start: (controller, signal) => watch.start(noting(controller), signal) };
    });
    if (fault) faults.push(`${scene.name}, ${fault}`);
    // Only in a process of its own does a service lack what its partial views leave out.
    const faultApart = await play(
      scene,
      (watch) => watch,
      SERVICES.map((service) => [service]),
    );
    if (faultApart) faults.push(`${scene.name} with the services apart, ${faultApart}`);
  }
  return { faults, scenesByWatch };
}

/** What a sweep finds once the watch is taken out, if it finds anything. */
export async function playWithout(takenOut, scenes) {
  for (const scene of scenes) {
    const fault = await play(scene, (watch, name) =>
      name === takenOut ? { ...watch, start: () => undefined } : watch,
    );
    if (fault?.includes('a sweep at rest')) return `${scene.name}, ${fault}`;
  }
  return undefined;
}
