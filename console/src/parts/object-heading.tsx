import type { Reference } from '../api.ts';

export const kindAndNamespace = ({ kind, namespace }: Pick<Reference, 'kind' | 'namespace'>): string =>
  [kind, namespace].filter(Boolean).join(' · ');

/** The heading of an object's row in a table. */
export const ObjectHeading = ({ object, href }: { object: Reference; href: string }) => (
  <th scope="row">
    <a href={href}>{object.name}</a>
    <small>{kindAndNamespace(object)}</small>
  </th>
);
