import { useState } from 'preact/hooks';

const SHOWN_AT_FIRST = 12;

export function ClusterNames({ names }: { names: readonly string[] }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <ul class="tags" aria-label="Clusters">
      {(isOpen ? names : names.slice(0, SHOWN_AT_FIRST)).map((name) => (
        <li key={name}>{name}</li>
      ))}
      {names.length > SHOWN_AT_FIRST && (
        <li key="">
          <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? 'Show fewer' : `and ${(names.length - SHOWN_AT_FIRST).toLocaleString()} more`}
          </button>
        </li>
      )}
    </ul>
  );
}
