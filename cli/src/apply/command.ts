import { FlotillaError, type KubeObject, referenceTo } from '@flotilla/model';
import { Api } from '../client/api.ts';
import type { KubeconfigChoice } from '../client/kubeconfig.ts';
import { describeObject } from '../output.ts';
import { readManifests } from './manifest.ts';
import { sendManifest, type SendOptions } from './send.ts';
import { waitFor } from './wait.ts';

interface ApplyOptions extends KubeconfigChoice, SendOptions {
  readonly filename: readonly string[];
  readonly recursive?: boolean;
  readonly wait?: boolean;
  /** In milliseconds. */
  readonly timeout: number;
}

export async function apply(options: ApplyOptions): Promise<void> {
  if (options.wait && options.dryRun) {
    throw new FlotillaError('BadRequest', 'a dry run has nothing to --wait for: try flotilla plan');
  }
  const manifests = await readManifests(options.filename, options);
  const api = await Api.open(options);
  const applied: KubeObject[] = [];
  for (const manifest of manifests) {
    const sent = await sendManifest(api, manifest, options);
    if ('refusal' in sent) {
      console.error(`error: ${sent.refusal}`);
      process.exitCode = 1;
    } else {
      applied.push(sent.object);
      console.log(`${describeObject(referenceTo(sent.object))} ${sent.outcome}${options.dryRun ? ' (dry run)' : ''}`);
    }
  }
  if (options.wait && !process.exitCode) await waitFor(api, applied, options.timeout);
}
