import type { Miss, NearMiss } from '@flotilla/assess';
import type { Requirement } from '@flotilla/kube';

const describeRequirement = ({ key, operator, values = [] }: Requirement) =>
  operator === 'In' && values.length === 1
    ? `${key}=${values.join()}`
    : `${key} ${operator}${values.length > 0 ? ` (${values.join(', ')})` : ''}`;

function describeMiss({ code, wanted, actual }: Miss): string {
  switch (code) {
    case 'WrongKind':
      return `it selects the kind ${wanted}, not ${actual ?? ''}`;
    case 'WrongApiVersion':
      return `it selects apiVersion ${wanted}, and the object is ${actual ?? ''}`;
    case 'WrongNamespace':
      return `it selects in namespace ${wanted}, and the object is in ${actual ?? 'none'}`;
    case 'WrongName':
      return `it selects the name ${wanted}, not ${actual ?? ''}`;
    case 'NotNamed':
      return `it does not name ${wanted}, and a definition that Flotilla installed is not selected by its kind alone`;
    case 'WrongLabels': {
      const has = actual === undefined ? `no label ${wanted.key}` : `${wanted.key}=${actual}`;
      return `it selects the label ${describeRequirement(wanted)}, and the object has ${has}`;
    }
  }
}

export const describeNearMiss = ({ misses }: NearMiss): string => misses.map(describeMiss).join('; and ');
