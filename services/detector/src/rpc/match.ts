import { actionOn } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { parseUntrustedJson, stringAt } from '@flotilla/base/json';
import { policyKindOf } from '@flotilla/kinds/propagation-policy';
import { identityOf, keyOf, type KubeObject, referenceTo, withMetadata } from '@flotilla/kube';
import { admit, afterCreate, collectionOf, type Kind, notFound } from '@flotilla/kube/kind';
import { type Call, invalidField, Match, required, type RpcHost, type wire, within } from '@flotilla/rpc';
import type { Ports } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { verdictOn } from '../claims/matching.ts';

export function serveMatch(ports: Ports<'cache' | 'clock' | 'newUid'>, host: RpcHost, caches: Caches): void {
  const { templates } = caches;

  function kindIn(field: string, fields: unknown): Kind {
    const [apiVersion = '', name = ''] = ['apiVersion', 'kind'].map((key) =>
      required(`${field}.${key}`, stringAt(fields, key)),
    );
    const kind = templates.catalog().served.find((one) => one.apiVersion === apiVersion && one.kind === name);
    if (!kind) throw invalidField(`${field}.kind`, `${name} is not served in ${apiVersion}`);
    if (!templates.kindOf(kind)) {
      throw new FlotillaError('MethodNotAllowed', `${collectionOf(kind)} are never propagated`);
    }
    return kind;
  }

  const namespaceFor = (kind: Kind, given = '') => (kind.namespaced ? given || 'default' : undefined);

  function templateIn({ reference, manifest }: wire.MatchRequest, { require }: Call): KubeObject {
    if (reference) {
      const kind = kindIn('reference', reference);
      const name = {
        namespace: namespaceFor(kind, reference.namespace),
        name: required('reference.name', reference.name),
      };
      require(actionOn('get', kind, name));
      const found = templates.find(identityOf({ apiVersion: kind.apiVersion, kind: kind.kind, ...name }));
      if (!found) throw notFound(kind, name.name);
      return found.object;
    }
    if (!manifest) throw invalidField('reference', 'is required, or else manifest');
    const fields = within('manifest', () => parseUntrustedJson(manifest.toString()));
    const kind = kindIn('manifest', fields);
    return within('manifest', () => {
      const { object } = admit(kind, fields);
      return afterCreate(
        kind,
        withMetadata(object, { namespace: namespaceFor(kind, object.metadata.namespace) }),
        ports,
      );
    });
  }

  host.handle(Match, async (request, call) => {
    await ports.cache.sync(call.signal);
    const template = templateIn(request, call);
    const { namespace } = template.metadata;
    call.require(actionOn('list', policyKindOf(template.metadata), { namespace }));
    const obstacle = caches.whyLeftAlone(template);
    if (obstacle) return { message: `No policy may have it: ${obstacle}.`, obstacle };

    const choice = caches.choosePolicyFor(template);
    const { winner, selecting } = choice;
    const mcs = caches.sharingOf(template);
    if (mcs) {
      const verdict = { chosen: false, code: 'SharedService', reason: 'a MultiClusterService comes before any policy' };
      return {
        policy: referenceTo(mcs),
        message: `${mcs.kind} ${keyOf(mcs.metadata)} gets it.`,
        verdicts: [
          { policy: referenceTo(mcs), chosen: true, code: 'Chosen', reason: 'it has the name of the Service' },
          ...selecting.map((policy) => ({ policy: referenceTo(policy), ...verdict })),
        ],
      };
    }
    return {
      policy: winner && referenceTo(winner),
      message: winner
        ? `${winner.kind} ${keyOf(winner.metadata)} gets it: ${verdictOn(winner, choice).reason}.`
        : 'No policy selects it.',
      verdicts: selecting.map((policy) => ({
        policy: referenceTo(policy),
        chosen: policy === winner,
        ...verdictOn(policy, choice),
      })),
    };
  });
}
