import { likeliest } from '@flotilla/assess';
import { FlotillaError } from '@flotilla/base';
import type { ObjectName } from '@flotilla/kube';
import type { Catalog } from '@flotilla/kube/built-in';
import { aliasesOf, isTemplateKind, type Kind, parseWrittenKind } from '@flotilla/kube/kind';
import { Type } from '@sinclair/typebox';

export function templateKindNamed(written: string, catalog: Catalog): Kind {
  const [kind] = catalog.named(written);
  if (kind && isTemplateKind(kind)) return kind;
  if (kind) {
    throw new FlotillaError('BadRequest', `${kind.plural} belong to the control plane, and are never propagated`);
  }
  const meant = likeliest(parseWrittenKind(written).alias, catalog.stored.filter(isTemplateKind).flatMap(aliasesOf));
  throw new FlotillaError(
    'NotFound',
    `there is no kind "${written}" here; ${meant ? `did you mean ${meant}?` : 'is its CRD installed on the control plane?'}`,
  );
}

export const workloadName = {
  kind: Type.String({ minLength: 1, description: 'As kubectl takes it, such as deploy or deployments.apps' }),
  namespace: Type.Optional(Type.String()),
  name: Type.String({ minLength: 1 }),
};

export const nameWithin = ({ namespaced }: Kind, { namespace, name }: ObjectName): ObjectName => ({
  namespace: namespaced ? namespace || 'default' : undefined,
  name,
});
