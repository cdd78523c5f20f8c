// The routes of the Kubernetes API, as discovery shows them.
import { resourcesOf } from '../../support/discovery.ts';

export async function describeResources({ control }) {
  return (await resourcesOf(control)).flatMap(({ path, kind, namespaced, verbs, shortNames = [], categories = [] }) => [
    `${path} serves ${kind}, ${namespaced ? 'namespaced' : 'cluster-scoped'}`,
    ...verbs.map((verb) => `${path} verb ${verb}`),
    ...shortNames.map((name) => `${path} short name ${name}`),
    ...categories.map((name) => `${path} category ${name}`),
  ]);
}
