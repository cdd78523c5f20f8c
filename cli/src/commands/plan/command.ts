import { FlotillaError, ignoring } from '@flotilla/base';
import { Cluster } from '@flotilla/kinds/cluster';
import { groupKindOf, identify, identityOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { Api } from '../../client/api.ts';
import { hasKubeconfig } from '../../client/kubeconfig.ts';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag, repeatedFlag } from '../../command-line/flag.ts';
import { type Sandbox, withSandbox } from '../../server/sandbox/index.ts';
import { type OutputOptions, print } from '../../terminal/output.ts';
import { affectedUntilNow } from '../apply/awaited.ts';
import { type Manifest, readManifests } from '../apply/manifest.ts';
import { inApplyOrder } from '../apply/order.ts';
import { sendManifest } from '../apply/send.ts';
import { targetFor } from '../apply/target.ts';
import { defaultNamespaceFlag, fileFlags, kubeconfigFlags, outputFlag } from '../flags.ts';
import { changesBetween, type WorkloadChange } from './diff.ts';
import { failClusters } from './failure.ts';
import { findingsFor } from './findings.ts';
import { fleetStateOf } from './fleet-state.ts';
import { notesOnMemberChanges } from './member-changes.ts';
import { planOf, sectionsOf } from './print.ts';
import { NOTHING_STORED, storedObjectsOf } from './stored-objects.ts';

const EXIT_UNPLACEABLE = 3;

interface PlanOptions extends WorkloadOptions, OutputOptions {
  readonly filename?: readonly string[];
  readonly base?: readonly string[];
  readonly recursive?: boolean;
  readonly offline?: boolean;
  readonly withoutCluster?: readonly string[];
}

/** One by one, as `apply` would. Offline, a namespace that the files do not create is taken to exist. */
async function applyAll(
  sandbox: Sandbox,
  manifests: readonly Manifest[],
  namespace: string | undefined,
  isOffline: boolean,
) {
  const { api } = sandbox;
  const [applied, earlier, refusals]: [KubeObject[], ObjectReference[][], string[]] = [[], [], []];
  const target = await targetFor(api, manifests, namespace);
  for (const manifest of inApplyOrder(manifests, target)) {
    const { object } = manifest;
    const name = object.metadata.namespace ?? namespace;
    if (isOffline && name && !target.newNamespaces.has(name)) {
      await api.ensure(builtIn.Namespace, { metadata: { name } }).catch(ignoring('Invalid'));
    }
    earlier.push(await affectedUntilNow(api, object, target.defaultNamespace));
    const sent = await sendManifest(api, manifest, { namespace });
    await sandbox.settle();
    if ('refusal' in sent) refusals.push(sent.refusal);
    else applied.push(sent.object);
    if ('object' in sent && groupKindOf(object) === groupKindOf(Cluster)) {
      // What a cluster that has joined says of itself comes before what a file says.
      const isDescribed = isOffline || sent.outcome === 'created';
      const status = isDescribed ? admit(Cluster, object).object.status : undefined;
      await sandbox.reportClusterStatus(object.metadata.name, status);
    }
  }
  if (refusals.length > 0) throw new FlotillaError('Invalid', refusals.join('\nerror: '));
  return { applied, earlier: earlier.flat() };
}

async function plan(options: PlanOptions): Promise<void> {
  const { filename, base, withoutCluster: failed = [] } = options;
  if (!filename && failed.length === 0) throw new FlotillaError('BadRequest', 'give -f, or --without-cluster, or both');
  const [baseManifests, manifests] = [
    base ? await readManifests(base, options) : [],
    filename ? await readManifests(filename, options) : [],
  ];
  const isOfflineRequested = options.offline === true || base !== undefined;
  const live = isOfflineRequested || !hasKubeconfig(options) ? undefined : await Api.open(options);
  const stored = live ? await storedObjectsOf(live) : NOTHING_STORED;

  const result = await withSandbox(stored, live?.namespace, async (sandbox) => {
    const { applied: ofBase } = await applyAll(sandbox, baseManifests, options.namespace, !live);
    const before = fleetStateOf(sandbox);
    const { applied, earlier } = await applyAll(sandbox, manifests, options.namespace, !live);
    const { named, problems, notes } = await findingsFor(sandbox, applied, earlier, fleetStateOf(sandbox));
    const ofFailure = failed.length > 0 ? await failClusters(sandbox, failed) : [];
    const rolloutPolicies = sandbox.rolloutPolicies();
    const after = fleetStateOf(sandbox);
    const changes = changesBetween(before, after, { named, problems, failed, rolloutPolicies });
    const inFiles = new Set([...ofBase, ...applied].map(identify));
    const isImplicitNamespace = ({ workload }: WorkloadChange) =>
      !live && workload.kind === 'Namespace' && !inFiles.has(identityOf(workload));
    const unlimited = sandbox.unlimitedClusters().join(', ');
    return planOf(
      changes.filter((change) => !isImplicitNamespace(change)),
      [
        ...(live || isOfflineRequested ? [] : ['There is no kubeconfig, so this is planned from the files alone.']),
        ...stored.notes,
        ...(unlimited
          ? [`With no status.resourceSummary to go by, these are taken to have room for anything: ${unlimited}.`]
          : []),
        ...notes,
        ...notesOnMemberChanges(before, after),
        ...ofFailure,
      ],
    );
  });
  print(result, options, sectionsOf);
  if (result.summary.unplaceable > 0) process.exitCode = EXIT_UNPLACEABLE;
}

export const planCommand: CommandSpec = {
  usage: 'plan',
  description: 'show what files, or a failure, would change; exits 3 if something cannot be placed',
  flags: [
    ...fileFlags('the objects to be applied'),
    repeatedFlag('--without-cluster <name>', 'as if this cluster had failed'),
    flag('--offline', 'use no control plane: the Clusters are among the files'),
    repeatedFlag('--base <source>', 'offline, take these files as already applied'),
    defaultNamespaceFlag,
    outputFlag(),
    ...kubeconfigFlags,
  ],
  examples: ['-f shop.yaml', '--without-cluster east', '--base clusters.yaml --base main/ -f branch/ -o json'],
  run: plan,
};
