import { FlotillaError } from '@flotilla/base';
import { type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { Api } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import { isPropagationPolicy } from '../../client/policies.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { durationFlag, flag } from '../../command-line/flag.ts';
import { describeObject, printable, printError } from '../../terminal/output.ts';
import { defaultNamespaceFlag, fileFlags, kubeconfigFlags } from '../flags.ts';
import { affectedUntilNow } from './awaited.ts';
import { awaitClaims } from './claims.ts';
import { readManifests } from './manifest.ts';
import { inApplyOrder } from './order.ts';
import { sendManifest, type SendOptions } from './send.ts';
import { targetFor } from './target.ts';
import { waitFor } from './wait.ts';

const DETECTOR_LAGS =
  'warning: the detector is not keeping up, so a template may go to another policy than was planned';

const onWarning = (text: string) => console.error(printable(`warning: ${text}`));

interface ApplyOptions extends KubeconfigChoice, SendOptions {
  readonly filename: readonly string[];
  readonly recursive?: boolean;
  readonly wait?: boolean;
  /** In milliseconds. */
  readonly timeout: number;
}

async function apply(options: ApplyOptions): Promise<void> {
  if (options.wait && options.dryRun) {
    throw new FlotillaError('BadRequest', 'a dry run has nothing to --wait for: try flotilla plan');
  }
  const given = await readManifests(options.filename, options);
  const api = await Api.open(options);
  const target = await targetFor(api, given, options.namespace);
  const manifests = inApplyOrder(given, target);
  const [applied, earlier]: [KubeObject[], ObjectReference[][]] = [[], []];
  const lastPolicy = manifests.findLastIndex(({ object }) => isPropagationPolicy(object));
  let isDetectorAwaited = !options.dryRun;
  for (const [index, manifest] of manifests.entries()) {
    if (options.wait) earlier.push(await affectedUntilNow(api, manifest.object, target.defaultNamespace));
    const sent = await sendManifest(api, manifest, { ...options, onWarning });
    if ('refusal' in sent) {
      printError(sent.refusal);
      process.exitCode = 1;
      continue;
    }
    const reference = referenceTo(sent.object);
    applied.push(sent.object);
    console.log(`${describeObject(reference)} ${sent.outcome}${options.dryRun ? ' (dry run)' : ''}`);
    if (isDetectorAwaited && index < lastPolicy && isPropagationPolicy(reference) && sent.outcome !== 'unchanged') {
      isDetectorAwaited = await awaitClaims(api, reference);
      if (!isDetectorAwaited) console.error(DETECTOR_LAGS);
    }
  }
  if (options.wait && !process.exitCode) await waitFor(api, applied, earlier.flat(), options.timeout);
}

/** kubectl's `client` and `server` are alike here, since only the server knows the kinds. */
function parseDryRun(text: string): boolean {
  if (/^(server|client|true|1)$/.test(text)) return true;
  if (/^(none|false|0|)$/.test(text)) return false;
  throw new Error('must be server, client or none.');
}

export const applyCommand: CommandSpec = {
  usage: 'apply',
  description: 'create or update objects from files',
  flags: [
    ...fileFlags('objects', { required: true }),
    defaultNamespaceFlag,
    flag('--dry-run [mode]', 'check everything on the server, and store nothing', parseDryRun),
    flag('--wait', 'show progress on each cluster until all is healthy'),
    durationFlag('--timeout', 'how long to --wait', 300_000),
    ...kubeconfigFlags,
  ],
  examples: ['-f shop.yaml -n shop --wait', '-R -f manifests --dry-run'],
  run: apply,
};
