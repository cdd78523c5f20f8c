import { likeliest } from '@flotilla/assess';
import { FlotillaError } from '@flotilla/base';
import type { Catalog } from '@flotilla/kube/built-in';
import { isTemplateKind, type Kind, parseWrittenKind } from '@flotilla/kube/kind';

const aliasesOf = ({ kind, plural, singular, shortNames = [] }: Kind) => [
  kind.toLowerCase(),
  plural,
  ...(singular ? [singular] : []),
  ...shortNames,
];

/** By any name that kubectl takes. */
export function kindsNamed(written: string, catalog: Catalog): Kind[] {
  const { alias, admits } = parseWrittenKind(written);
  return catalog.stored.filter(
    (kind) => aliasesOf(kind).includes(alias) && [kind.apiVersion, ...catalog.apiVersionsOf(kind)].some(admits),
  );
}

export function templateKindNamed(written: string, catalog: Catalog): Kind {
  const [kind] = kindsNamed(written, catalog);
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
