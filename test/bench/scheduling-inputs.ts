// Random scheduling problems. The order of the draws is fixed: Karmada's figures are for these very problems.
const REGIONS = ['eu', 'us', 'ap', 'sa'];
const ZONES = REGIONS.flatMap((region) => [`${region}-a`, `${region}-b`]);
const PROVIDERS = ['aws', 'gcp', 'metal'];
const STAGES = ['prod', 'stage', 'dev'];
const STRATEGIES = 'none duplicated even static static dynamic dynamic aggregated aggregated'.split(' ');
const TOLERATIONS = [
  { operator: 'Exists' },
  { key: 'maintenance', operator: 'Exists' },
  { key: 'dedicated', operator: 'Equal', value: 'ml', effect: 'NoSchedule' },
  { key: 'dedicated', operator: 'Exists', effect: 'NoExecute' },
];

/** Mulberry32. */
function randomFrom(seed) {
  function roll() {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
  const int = (least, most) => least + Math.floor(roll() * (most - least + 1));
  return {
    int,
    pick: (items) => items[int(0, items.length - 1)],
    chance: (probability) => roll() < probability,
    times: (least, most, make) => Array.from({ length: int(least, most) }, (_, index) => make(index)),
    some: (items, least, most) =>
      items
        .map((item) => ({ item, place: roll() }))
        .sort((a, b) => a.place - b.place)
        .slice(0, int(least, most))
        .map(({ item }) => item),
  };
}

function cluster({ int, pick, chance, some }, name) {
  const [region, cpu] = [pick(REGIONS), pick([8, 32, 64, 200, 1000])];
  const [memory, pods] = [cpu * pick([2, 4, 8]), cpu * 7];
  const spec = {
    syncMode: 'Push',
    ...(chance(0.92) && { region, zones: some([`${region}-a`, `${region}-b`], 1, 2).sort() }),
    ...(chance(0.9) && { provider: pick(PROVIDERS) }),
  };
  if (chance(0.15)) {
    const key = pick(['maintenance', 'dedicated']);
    spec.taints = [{ key, ...(chance(0.5) && { value: 'ml' }), effect: pick(['NoSchedule', 'NoExecute']) }];
  }
  const gpus = chance(0.35) && { 'nvidia.com/gpu': `${int(1, 32)}` };
  const resourceSummary = {
    allocatable: { cpu: `${cpu}`, memory: `${memory}Gi`, pods: `${pods}`, ...gpus },
    allocated: { cpu: `${int(0, cpu * 900)}m`, memory: `${int(0, memory * 900)}Mi`, pods: `${int(0, pods >> 1)}` },
    ...(chance(0.2) && { allocating: { cpu: `${int(1, 4000)}m`, memory: `${int(1, 9)}G`, pods: `${int(1, 9)}` } }),
  };
  const apiEnablements = [
    { groupVersion: 'v1', resources: [{ name: 'configmaps', kind: 'ConfigMap' }] },
    ...(chance(0.94) ? [{ groupVersion: 'apps/v1', resources: [{ name: 'deployments', kind: 'Deployment' }] }] : []),
  ];
  const labels = { env: pick(STAGES), ...(chance(0.5) && { tier: pick(['gold', 'silver']) }) };
  return { metadata: { name, labels }, spec, status: { apiEnablements, ...(chance(0.97) && { resourceSummary }) } };
}

function affinity({ pick, chance, some }, names) {
  const requirements = () => [
    { key: 'env', operator: 'In', values: some(STAGES, 1, 2) },
    { key: 'tier', operator: 'NotIn', values: ['gold'] },
    { key: 'tier', operator: 'Exists' },
    { key: 'tier', operator: 'DoesNotExist' },
  ];
  const parts = [
    () => ({ clusterNames: some(names, 1, Math.min(names.length, 12)) }),
    () => ({
      labelSelector: chance(0.4)
        ? { matchLabels: { env: pick(STAGES) } }
        : { matchExpressions: [pick(requirements())] },
    }),
    () => {
      const [key, all] = pick(Object.entries({ region: REGIONS, provider: PROVIDERS, zone: ZONES }));
      const requirement = { key, operator: pick(['In', 'NotIn']), values: some(all, 1, all.length - 1) };
      return { fieldSelector: { matchExpressions: [requirement] } };
    },
    () => ({ exclude: some(names, 1, 2) }),
  ];
  return Object.assign({}, ...some(parts, 1, chance(0.25) ? 2 : 1).map((part) => part()));
}

function replicaScheduling(random, names, strategy) {
  const divided = { replicaSchedulingType: 'Divided', replicaDivisionPreference: 'Weighted' };
  const rule = () => ({ targetCluster: affinity(random, names), weight: random.int(1, 9) });
  if (strategy === 'static') return { ...divided, weightPreference: { staticWeightList: random.times(1, 4, rule) } };
  return {
    duplicated: { replicaSchedulingType: 'Duplicated' },
    even: divided,
    dynamic: { ...divided, weightPreference: { dynamicWeight: 'AvailableReplicas' } },
    aggregated: { ...divided, replicaDivisionPreference: 'Aggregated' },
  }[strategy];
}

function placed(random, names) {
  const { int, pick, chance, times } = random;
  const strategy = pick(STRATEGIES);
  const [placement, status] = [{ replicaScheduling: replicaScheduling(random, names, strategy) }, {}];
  const term = (affinityName) => ({ affinityName, ...affinity(random, names) });
  const overflows = () => ({ overflowAffinities: times(1, 2, (index) => term(`spill${index}`)) });
  const usesCapacity = strategy === 'dynamic' || strategy === 'aggregated';
  if (chance(0.2)) {
    placement.clusterAffinities = times(1, 3, (index) => ({
      ...term(`group${index}`),
      ...(usesCapacity && chance(0.4) && overflows()),
    }));
    if (chance(0.3)) status.schedulerObservingAffinityName = pick(placement.clusterAffinities).affinityName;
  } else if (chance(0.6)) placement.clusterAffinity = affinity(random, names);
  if (chance(0.25)) placement.clusterTolerations = [pick(TOLERATIONS)];
  const hasOverflow = placement.clusterAffinities?.some((one) => one.overflowAffinities);
  if (strategy !== 'static' && strategy !== 'even' && !hasOverflow && chance(0.4)) {
    const minGroups = int(1, 3);
    placement.spreadConstraints = [{ spreadByField: 'cluster', minGroups, maxGroups: minGroups + int(0, 2) }];
  }
  return { placement, status };
}

function binding(random, names, name) {
  const { int, pick, chance, some } = random;
  const isWorkload = chance(0.92);
  const { placement, status } = placed(random, names);
  const [apiVersion, kind] = isWorkload ? ['apps/v1', 'Deployment'] : ['v1', 'ConfigMap'];
  const spec = { resource: { apiVersion, kind, namespace: 'default', name, uid: `uid-${int(0, 1e6)}` }, placement };
  if (isWorkload) spec.replicas = pick([() => int(1, 5), () => int(1, 30), () => int(30, 600)])();
  if (isWorkload && chance(0.85)) {
    const [cpu, memory] = [pick(['100m', '250m', '0.5', '1', '2']), pick(['128Mi', '500M', '1Gi', '1.5Gi'])];
    spec.replicaRequirements = { resourceRequest: { cpu, memory, ...(chance(0.08) && { 'nvidia.com/gpu': '1' }) } };
  }
  const held = chance(0.5) ? some(names, 1, 3).sort() : [];
  const share = () => isWorkload && { replicas: int(1, Math.max(1, spec.replicas >> 1)) };
  if (held.length > 0) spec.clusters = held.map((name) => ({ name, ...share() }));
  if (chance(0.07)) {
    const fromCluster = pick(names.filter((one) => !held.includes(one)));
    spec.gracefulEvictionTasks = [{ fromCluster, reason: 'TaintUntolerated', producer: 'TaintManager' }];
  }
  if (held.length > 0 && chance(0.2)) {
    spec.rescheduleTriggeredAt = '2026-01-02T00:00:00Z';
    status.lastScheduledTime = '2026-01-01T00:00:00Z';
  }
  const metadata = { namespace: 'default', name: `${name}-${kind.toLowerCase()}` };
  return { metadata, spec, ...(Object.keys(status).length > 0 && { status }) };
}

/** One fleet, and bindings to place on it. They pass through JSON, as they would on their way from the store. */
export function schedulingInputs(seed, bindingCount, fleetSize) {
  const random = randomFrom(seed);
  const names = Array.from({ length: fleetSize }, (_, index) => `c${index + 1}`);
  const clusters = names.map((name) => cluster(random, name));
  const bindings = Array.from({ length: bindingCount }, (_, index) => binding(random, names, `app${index}`));
  return JSON.parse(JSON.stringify({ clusters, bindings }));
}
