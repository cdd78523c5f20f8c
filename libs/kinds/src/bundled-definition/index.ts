// Not a kind: the CustomResourceDefinitions that the control plane installs. They are stored objects, unlike its own
// kinds, since members need them too and get them by a policy.
import { digestOf } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { builtIn, type Definition } from '@flotilla/kube/built-in';
import { collectionOf, type Kind, typeOf } from '@flotilla/kube/kind';

/** Its value is a digest of the spec as it was installed. */
const BUNDLED = 'flotilla.dev/bundled';

/** `kind.schema` must be without the object header, which a member adds by itself. */
export function bundledDefinitionOf(kind: Kind): Definition {
  const [group, version = ''] = kind.apiVersion.split('/');
  const spec = {
    group,
    scope: kind.namespaced ? 'Namespaced' : 'Cluster',
    names: {
      kind: kind.kind,
      listKind: `${kind.kind}List`,
      plural: kind.plural,
      singular: kind.kind.toLowerCase(),
      shortNames: kind.shortNames,
    },
    versions: [
      {
        name: version,
        served: true,
        storage: true,
        schema: { openAPIV3Schema: kind.schema },
        subresources: { status: {} },
        additionalPrinterColumns: kind.printerColumns,
      },
    ],
  };
  // The schema builders leave symbols behind.
  const plain = JSON.parse(JSON.stringify(spec)) as typeof spec;
  const metadata = { name: collectionOf(kind), annotations: { [BUNDLED]: digestOf(plain) } };
  return { ...typeOf(builtIn.CustomResourceDefinition), metadata, spec: plain };
}

/** It was installed by the control plane, and nobody has changed its spec since. */
export function isBundledDefinition({ kind, metadata, spec }: KubeObject): boolean {
  const installed = kind === builtIn.CustomResourceDefinition.kind ? own(metadata.annotations, BUNDLED) : undefined;
  return installed !== undefined && installed === digestOf(spec);
}
