// Reads the members, previews with a plan, and then writes templates and policies.
import { counted, FlotillaError, messageOf } from '@flotilla/base';
import { formatJson, formatYaml } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, referenceTo } from '@flotilla/kube';
import type { Api } from '../../client/api.ts';
import { memberOf } from '../../client/member.ts';
import { describeObject, paint } from '../../terminal/output.ts';
import type { Manifest } from '../apply/manifest.ts';
import { sendManifest } from '../apply/send.ts';
import { sectionsOf } from '../plan/print.ts';
import { simulate } from '../plan/simulate.ts';
import type { Adoption } from './adoption.ts';
import { confirm } from './confirm.ts';
import { onControlPlane } from './control-plane.ts';
import { hazardsIn } from './hazards.ts';
import { inventoryOf } from './inventory.ts';
import { awaitMarks, describeCopy } from './marks.ts';
import type { AdoptOptions } from './options.ts';
import { leftOutSection, notesOn, secretsWarning } from './preview.ts';
import { candidatesIn, type Proposal, proposalFor } from './proposal.ts';

const MAX_COPIES_EXPLAINED = 10;

const manifestOf = (object: KubeObject): Manifest => ({ object, placeOf: () => describeObject(referenceTo(object)) });

async function propose(api: Api, namespace: string, { cluster: clusters = [], selector }: AdoptOptions) {
  const read = await Promise.all(clusters.map((name) => inventoryOf(memberOf(api, name), namespace)));
  const inventories = read.filter((one) => one !== undefined);
  const lacking = `no namespace "${namespace}" on ${clusters.filter((_, index) => !read[index]).join(', ')}`;
  if (inventories.length === 0) throw new FlotillaError('NotFound', `there is ${lacking}`);
  const candidates = candidatesIn(inventories, selector);
  const stored = await onControlPlane(
    api,
    namespace,
    candidates.instances.map(({ object }) => object),
  );
  const notes = [
    ...(read.includes(undefined) ? [`There is ${lacking}.`] : []),
    ...inventories.flatMap((one) => one.notes),
  ];
  return { ...proposalFor(namespace, candidates, stored), notes };
}

async function planned(api: Api, { objects, adoptions }: Proposal) {
  const plan = await simulate(api, { manifests: objects.map(manifestOf) });
  return { plan, hazards: hazardsIn(plan.workloads, adoptions) };
}

function refuseIfAny(hazards: readonly string[]): void {
  if (hazards.length === 0) return;
  const advice = 'See the preview above. Remove the cause, or leave these out with -l.';
  throw new FlotillaError(
    'Conflict',
    ['nothing was adopted, because it would not leave everything as it is:', ...hazards, advice].join('\n  '),
  );
}

function printObjects(objects: readonly KubeObject[], output: AdoptOptions['output']): void {
  if (output === 'json') console.log(formatJson({ apiVersion: 'v1', kind: 'List', items: objects }));
  else process.stdout.write(objects.map(formatYaml).join('---\n'));
  const warning = secretsWarning(objects);
  if (warning) console.error(warning);
}

async function write(api: Api, objects: readonly KubeObject[]): Promise<void> {
  for (const object of objects) {
    const sent = await sendManifest(api, manifestOf(object), {}).catch((error: unknown) => ({
      refusal: messageOf(error),
    }));
    if ('refusal' in sent) {
      throw new FlotillaError(
        'Conflict',
        `${sent.refusal}\nOnly a part was adopted. Run this again to go on, or with --undo to go back.`,
      );
    }
    console.log(`${describeObject(referenceTo(object))} ${sent.outcome}`);
  }
}

async function awaitTakeover(api: Api, adoptions: readonly Adoption[], timeoutMs: number): Promise<void> {
  const pending = await awaitMarks(api, adoptions, 'managed', timeoutMs);
  if (pending.length === 0) return;
  const causes = pending.slice(0, MAX_COPIES_EXPLAINED).map(async (copy) => {
    const { findings } = await api.ask('explain', {
      kind: groupKindOf(copy),
      namespace: copy.namespace,
      name: copy.name,
    });
    return `${describeCopy(copy)}: ${findings[0]?.message ?? ''}`;
  });
  const summary = `timed out with ${counted(pending.length, 'object')} not yet taken over. Flotilla goes on trying; --undo goes back`;
  throw new FlotillaError('ServiceUnavailable', [summary, ...(await Promise.all(causes))].join('\n  '));
}

export async function adopt(api: Api, namespace: string, options: AdoptOptions): Promise<void> {
  // Standard output is for the objects alone, if they are asked for.
  const show = (...sections: (string | false)[]) =>
    (options.output ? console.error : console.log)(sections.filter(Boolean).join('\n\n'));
  const proposal = await propose(api, namespace, options);
  const { adoptions, leftOut, objects, notes } = proposal;
  if (adoptions.length === 0) {
    show(
      leftOutSection(leftOut),
      notes.map((note) => paint(undefined, `Note: ${note}`)).join('\n'),
      'There is nothing to adopt.',
    );
    if (options.output) printObjects([], options.output);
    return;
  }
  const { plan, hazards } = await planned(api, proposal);
  show(leftOutSection(leftOut), ...sectionsOf({ ...plan, notes: [...notes, ...notesOn(adoptions), ...plan.notes] }));
  refuseIfAny(hazards);
  const what = counted(adoptions.length, 'object');
  if (options.output) {
    printObjects(objects, options.output);
    return;
  }
  if (options.dryRun) {
    console.log(`${what} would be adopted (dry run).`);
    return;
  }

  // The members may have changed while the question stood.
  if (await confirm(`Adopt ${what}?`, options)) refuseIfAny((await planned(api, proposal)).hazards);
  console.log();
  await write(api, objects);
  await awaitTakeover(api, adoptions, options.timeout);
  console.log(`\nAdopted ${what}. To go back, run this again with --undo.`);
}
