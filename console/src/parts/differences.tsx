// The fields in which a copy differs from what it was sent, and who made them differ.
import type { Replies } from '../api.ts';

type Copy = NonNullable<Replies['explain']['clusters'][number]['copy']>;
type Difference = NonNullable<Copy['differences']>[number];

const FIELDS_SHOWN = 5;

function causeOf({ type, manager }: Difference): string {
  if (type === 'Dropped') return 'was sent, and the member did not store it';
  if (type === 'Contested') return `is changed back by ${manager ?? 'an unnamed writer'}, and so is no longer written`;
  return `was changed${manager ? ` by ${manager}` : ' or removed'}, and that is only reported`;
}

export function Differences({ differences = [] }: Pick<Copy, 'differences'>) {
  if (differences.length === 0) return null;
  const items = differences.map((one) => (
    <li key={`${one.type} ${one.field}`}>
      <span class={`pulse ${one.type === 'Drifted' ? 'warn' : 'bad'}`}>{one.type}</span> <code>{one.field}</code>{' '}
      {causeOf(one)}
    </li>
  ));
  return (
    <div class="differences">
      <ul aria-label="Fields that differ">{items.slice(0, FIELDS_SHOWN)}</ul>
      {items.length > FIELDS_SHOWN && (
        <details>
          <summary>{items.length - FIELDS_SHOWN} more</summary>
          <ul>{items.slice(FIELDS_SHOWN)}</ul>
        </details>
      )}
    </div>
  );
}
