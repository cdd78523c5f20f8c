import type { Reference } from '../api.ts';

/** The heading of an object's row in a table. */
export const ObjectHeading = ({ object: { kind, namespace, name }, href }: { object: Reference; href: string }) => (
  <th scope="row">
    <a href={href}>{name}</a>
    <small>{[kind, namespace].filter(Boolean).join(' · ')}</small>
  </th>
);
