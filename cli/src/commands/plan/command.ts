import { FlotillaError } from '@flotilla/base';
import { Api } from '../../client/api.ts';
import { hasKubeconfig } from '../../client/kubeconfig.ts';
import type { WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { flag, repeatedFlag } from '../../command-line/flag.ts';
import { type OutputOptions, print } from '../../terminal/output.ts';
import { readManifests } from '../apply/manifest.ts';
import { defaultNamespaceFlag, fileFlags, kubeconfigFlags, outputFlag } from '../flags.ts';
import { EXIT_UNPLACEABLE, sectionsOf } from './print.ts';
import { simulate } from './simulate.ts';

interface PlanOptions extends WorkloadOptions, OutputOptions {
  readonly filename?: readonly string[];
  readonly base?: readonly string[];
  readonly recursive?: boolean;
  readonly offline?: boolean;
  readonly withoutCluster?: readonly string[];
}

async function plan(options: PlanOptions): Promise<void> {
  const { filename, namespace, withoutCluster: failed = [] } = options;
  if (!filename && failed.length === 0) throw new FlotillaError('BadRequest', 'give -f, or --without-cluster, or both');
  const [base, manifests] = [
    options.base ? await readManifests(options.base, options) : [],
    filename ? await readManifests(filename, options) : [],
  ];
  const isOfflineRequested = options.offline === true || options.base !== undefined;
  const live = isOfflineRequested || !hasKubeconfig(options) ? undefined : await Api.open(options);
  const result = await simulate(live, { base, manifests, namespace, failed });
  const notes = live || isOfflineRequested ? [] : ['There is no kubeconfig, so this is planned from the files alone.'];
  print({ ...result, notes: [...notes, ...result.notes] }, options, sectionsOf);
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
