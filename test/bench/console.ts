// How long the console's pages take to open in Chromium, on a large fleet. The members are simulated.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../support/chromium.ts';
import { inParallel } from '../support/in-parallel.ts';
import * as make from '../support/objects.ts';
import { until } from '../support/until.ts';
import { controlPlane } from './control-plane.ts';
import { median } from './report.ts';
import { countedFleet } from './simulated-fleet.ts';

const NAMESPACES = 5;
/** These go to every cluster, and come first in the list. Each of the others goes to one. */
const WIDE_WORKLOADS = 5;
const RUNS = 10;
/** For the browser to be done with the page before, since it shares the server's cores. */
const REST_MS = 300;
const GOAL = { most: 1000 };
const [EDITS_PER_SECOND, BUSY_MS] = [10, 15_000];

/** Each page's address, and texts that are on it only once it has its data. */
const PAGES = {
  Workloads: ['workloads', 'agent-0'],
  Fleet: ['fleet', 'member1', 'Healthy'],
  'Workloads, searched': ['workloads?search=deploy/app-7', 'app-7'],
  'Workloads of a cluster': ['workloads?cluster=member1&state=Healthy', 'agent-0'],
  'A workload': ['workload?kind=deployment&namespace=shop-0&name=app-0', 'team-0', 'mirror.example'],
  'A workload on every cluster': ['workload?kind=deployment&namespace=shop-0&name=agent-0', 'agents', 'mirror.example'],
  'A cluster': ['cluster?name=member1', 'Ready'],
  Policies: ['policies', 'agents'],
  'A policy': ['policy?namespace=shop-0&name=team-0', 'app-0'],
  'An override policy': ['override?namespace=shop-0&name=mirror', 'agent-0'],
};

/** Each cluster has a team, with a policy that sends the team's workloads there. */
async function fill(bench) {
  const { clusters, workloads, progress } = bench;
  const { members, copiesMade, untilMembers } = await countedFleet(bench, clusters);
  const plane = await controlPlane(bench);
  const { api } = plane;
  const inTeam = (team, namespace, name) =>
    make.withMetadata(make.deployment(namespace, name, 1), { labels: { team } });
  const app = (index) => inTeam(`team-${index % clusters}`, `shop-${(index % clusters) % NAMESPACES}`, `app-${index}`);
  const agent = (index) => inTeam('agents', 'shop-0', `agent-${index}`);
  const deployments = { apiVersion: 'apps/v1', kind: 'Deployment' };
  const policyFor = (workload, placement) =>
    make.policy(workload.metadata.labels.team, workload, placement, {
      resourceSelectors: [{ ...deployments, labelSelector: { matchLabels: workload.metadata.labels } }],
    });
  const mirror = make.override('mirror', agent(0), {
    overriders: { imageOverrider: [{ component: 'Registry', operator: 'replace', value: 'mirror.example' }] },
  });

  progress(`joining ${clusters} simulated members`);
  await plane.join(members);
  await inParallel(NAMESPACES, (index) => api.create(make.namespace(`shop-${index}`)));
  await inParallel(clusters, (team) => api.create(policyFor(app(team), make.on(`member${team + 1}`))));
  await api.create(policyFor(agent(0), {}), { ...mirror, spec: { ...mirror.spec, resourceSelectors: [deployments] } });
  await inParallel(WIDE_WORKLOADS, (index) => api.create(agent(index)));
  const apps = workloads - WIDE_WORKLOADS;
  await inParallel(apps, (index) => {
    progress('workloads', index, apps);
    return api.create(app(index));
  });
  const copies = apps + WIDE_WORKLOADS * clusters;
  await untilMembers(() => {
    progress('copies', copiesMade(), copies);
    return copiesMade() >= copies;
  });
  await plane.settled(3000);
  return { plane, app };
}

/** Runs in the page. Its clock starts with the navigation. */
function timeUntilDrawn({ token, pages }) {
  const { document, location, requestAnimationFrame } = globalThis;
  const [, ...texts] = pages.find(([address]) => location.hash === `#/${address}`) ?? [];
  if (texts.length === 0) return;
  globalThis.sessionStorage.setItem('flotilla-token', token);
  globalThis.drawn = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`the page does not show ${texts.join(' and ')}`)), 60_000);
    requestAnimationFrame(function check() {
      const shown = document.querySelector('main')?.textContent ?? '';
      const isWhole = texts.every((text) => shown.includes(text)) && !document.querySelector('.loading');
      // A timer that is set in a frame runs once that has been laid out and painted.
      if (isWhole) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(check);
    });
  });
}

export async function consolePages(bench) {
  const { progress, record } = bench;
  const { plane, app } = await fill(bench);
  const browser = await launchChromium();
  bench.defer(() => browser.close());
  const serverCpu = () => plane.cpuByPart()['the JavaScript thread'];
  const [tab, consoleAddress] = [await browser.newPage(), plane.consoleLink.split('#')[0]];
  const devTools = await tab.context().newCDPSession(tab);
  await tab.addInitScript(timeUntilDrawn, { token: plane.api.token, pages: Object.values(PAGES) });

  /** From a blank tab with an empty cache, as the administrator. */
  async function open([address]) {
    await devTools.send('Network.clearBrowserCache');
    await sleep(REST_MS);
    await tab.goto(`${consoleAddress}#/${address}`);
    return tab.evaluate('drawn');
  }

  const allTimes = [];
  async function measure(name, shown) {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      progress(name, run, RUNS);
      times.push(await open(shown));
      await tab.goto('about:blank');
    }
    record(`${name}: median`, median(times), 'ms', GOAL);
    allTimes.push(...times);
  }

  // The browser's own first page is slow, whatever it shows.
  await tab.goto(consoleAddress);
  await tab.goto('about:blank');
  for (const [name, shown] of Object.entries(PAGES)) await measure(name, shown);
  const isHealthy = async () => {
    const { counts } = JSON.parse((await plane.api.raw('GET', '/admin/v1/workloads?limit=1')).text);
    return counts.Healthy === bench.workloads;
  };
  await until('every workload is healthy', isHealthy);

  let edits = 0;
  /** The server's share of a core, in percent. */
  async function whileEditing(action) {
    const [start, cpuBefore, done] = [performance.now(), serverCpu(), new AbortController()];
    async function edit() {
      while (!done.signal.aborted) {
        const edited = app(edits++ % (bench.workloads - WIDE_WORKLOADS));
        await Promise.all([
          plane.api.patch(edited, { spec: { replicas: 2 + (edits % 7) } }),
          sleep(1000 / EDITS_PER_SECOND),
        ]);
      }
    }
    await Promise.all([edit(), action().finally(() => done.abort())]);
    return (100 * (serverCpu() - cpuBefore)) / (performance.now() - start);
  }
  const busy = `At ${EDITS_PER_SECOND} edits a second`;
  await whileEditing(() => measure(`${busy}, workloads`, PAGES.Workloads));
  allTimes.sort((a, b) => a - b);
  record(
    `All ${allTimes.length} openings: 95th percentile`,
    allTimes[Math.ceil(0.95 * allTimes.length) - 1],
    'ms',
    GOAL,
  );
  record('The slowest', allTimes.at(-1), 'ms');
  record('Openings that took over a second', allTimes.filter((ms) => ms > GOAL.most).length, '');
  progress('a page that stays open');
  record(`${busy}: share of a core with no page open`, await whileEditing(() => sleep(BUSY_MS)), '%');
  await open(PAGES.Workloads);
  record(`${busy}: with the workloads open`, await whileEditing(() => sleep(BUSY_MS)), '%');
}
