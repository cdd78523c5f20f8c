import { createHash } from 'node:crypto';

/** Choices that follow from the seed. Each `stream` has its own, so that one's timing does not shift another's. */
export function randomFrom(seed, stream) {
  let draws = 0;
  const next = () => createHash('sha256').update(`${seed} ${stream} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  return {
    between,
    pick: (items) => items[between(0, items.length - 1)],
    shuffled: (items) =>
      items
        .map((item) => ({ item, place: next() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}
