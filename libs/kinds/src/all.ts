import { compareText } from '@flotilla/base/json';
import { builtIn } from '@flotilla/kube/built-in';
import { collectionOf, type Kind } from '@flotilla/kube/kind';
import { bundledDefinitionOf } from './bundled-definition/index.ts';
import * as registry from './registry.ts';
import { ServiceExport } from './service-export/index.ts';
import { ServiceImport } from './service-import/index.ts';

const registered: Kind[] = Object.values(registry).flat();

/** Every kind that is stored, apart from those that CustomResourceDefinitions add. */
export const STORED_KINDS: readonly Kind[] = [
  ...Object.values(builtIn),
  ...registered.sort((a, b) => compareText(collectionOf(a), collectionOf(b))),
];

/** What the control plane serves before any CustomResourceDefinition is added. */
export const SERVED_KINDS: readonly Kind[] = STORED_KINDS.filter(({ isInternal }) => !isInternal);

/** The CustomResourceDefinitions that the control plane installs, unless it has one of the same name. */
export const BUNDLED_DEFINITIONS = [ServiceExport, ServiceImport].map(bundledDefinitionOf);
