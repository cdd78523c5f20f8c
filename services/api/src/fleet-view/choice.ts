// The ways in which a request names clusters, and what is left of it for them to answer.
import { FlotillaError } from '@flotilla/base';
import { CLUSTER_SELECTOR_KEY } from '@flotilla/kinds/resource-registry';
import {
  fieldSelectorTerms,
  labelSelectorTerms,
  matchesLabels,
  parseLabelSelector,
  type Requirement,
} from '@flotilla/kube';
import { CLUSTER_LABEL } from '../members/names.ts';

/** `kubectl describe` and `drain` put an object's name into these. */
const NAME_TERM = /^((?:metadata\.name|spec\.nodeName|(?:involvedObject|regarding)\.(?:name|uid))==?)(.+)$/s;
const VALUE_TERM = /^([^!=]+==?)(.+)$/s;

export interface Choice {
  /** The clusters that it spells out, other than in a selector on clusters. */
  readonly named: readonly string[];
  readonly includes: (cluster: string) => boolean;
  /** The object's name on its member. */
  readonly name: string;
  /** If it asks for one object, by its path or by a selector: whether that is as `CLUSTER:NAME`. */
  readonly isQualified?: boolean;
  readonly query: URLSearchParams;
}

/** The cluster of a `CLUSTER:NAME`. Nothing for a name with a colon of its own, such as `system:node`. */
export function clusterIn(text: string, hasCluster: (name: string) => boolean): string | undefined {
  const cluster = /^([^:]+):./s.exec(text)?.[1];
  return cluster && hasCluster(cluster) ? cluster : undefined;
}

export function choiceOf(askedName: string, asked: URLSearchParams, hasCluster: (name: string) => boolean): Choice {
  /** A cluster must be in each of these. */
  const lists = asked.getAll('clusters').flatMap((text) => (text ? [text.split(',')] : []));
  function unqualified(text: string): string {
    const cluster = clusterIn(text, hasCluster);
    if (!cluster) return text;
    lists.push([cluster]);
    return text.slice(cluster.length + 1);
  }
  const inTerm = (pattern: RegExp) => (term: string) =>
    term.replace(pattern, (_, field: string, value: string) => field + unqualified(value));

  const name = unqualified(askedName);
  if (name === '.' || name === '..') throw new FlotillaError('BadRequest', `the path may not hold "${name}"`);
  const askedFields = fieldSelectorTerms(asked.get('fieldSelector') ?? '');
  const fields = askedFields.map(inTerm(NAME_TERM));
  const byName = fields.findIndex((term) => term.startsWith('metadata.name='));

  const [labels, ofClusters]: [string[], Requirement[]] = [[], []];
  for (const term of labelSelectorTerms(asked.get('labelSelector') ?? '').map(inTerm(VALUE_TERM))) {
    const [requirement] = parseLabelSelector(term).matchExpressions ?? [];
    if (requirement?.key === CLUSTER_SELECTOR_KEY || requirement?.key === CLUSTER_LABEL) {
      ofClusters.push({ ...requirement, key: CLUSTER_SELECTOR_KEY });
    } else labels.push(term);
  }

  const query = new URLSearchParams(asked);
  for (const [key, terms] of Object.entries({ clusters: [], fieldSelector: fields, labelSelector: labels })) {
    if (terms.length > 0) query.set(key, terms.join());
    else query.delete(key);
  }
  return {
    named: [...new Set(lists.flat())],
    includes: (cluster) =>
      lists.every((list) => list.includes(cluster)) &&
      matchesLabels({ matchExpressions: ofClusters }, { [CLUSTER_SELECTOR_KEY]: cluster }),
    name,
    isQualified: askedName ? name !== askedName : byName < 0 ? undefined : fields[byName] !== askedFields[byName],
    query,
  };
}
