// The library's own limit on aliases takes cubic time to check, and does not count an alias of an empty list.
import { type Document, isAlias, isCollection, isNode, isPair, isScalar } from 'yaml';

/** Counted as if each were written out, with those inside it. */
const MAX_USES = 10_000;
const MAX_ADDED_LENGTH = 3 << 20;

interface Size {
  readonly uses: number;
  readonly length: number;
}

/** Like `document.toJS()`, unless its aliases would make it huge or endless. */
export function expandAliases(document: Document): unknown {
  const sizes = new Map<string, Size>();
  let [uses, length, addedLength] = [0, 0, 0];

  function use(anchor: string): void {
    const size = sizes.get(anchor) ?? { uses: 0, length: 0 };
    uses += 1 + size.uses;
    length += size.length;
    addedLength += size.length;
    if (addedLength > MAX_ADDED_LENGTH) throw new Error('its aliases add more than 3 MiB');
    if (uses > MAX_USES) throw new Error(`its aliases are used more than ${MAX_USES} times`);
  }

  function measure(node: unknown): void {
    if (isAlias(node)) {
      use(node.source);
      return;
    }
    const anchor = isNode(node) ? node.anchor : undefined;
    const [before, endless] = [
      { uses, length },
      { uses: 0, length: Infinity },
    ];
    if (anchor) sizes.set(anchor, endless);
    length += 1 + (isScalar(node) && typeof node.value === 'string' ? node.value.length : 0);
    (isCollection(node) ? node.items : isPair(node) ? [node.key, node.value] : []).forEach(measure);
    // Unless something inside it has taken the name.
    if (anchor && sizes.get(anchor) === endless) {
      sizes.set(anchor, { uses: uses - before.uses, length: length - before.length });
    }
  }

  measure(document.contents);
  return document.toJS({ maxAliasCount: -1 });
}
