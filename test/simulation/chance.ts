import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Everything random in a run, from its seed. */
export function chanceFrom(seed) {
  const generator = xoroshiro128plus(seed);
  // Its first numbers differ little between neighbouring seeds.
  generator.jump();
  const between = (least, most) => uniformInt(generator, least, most);
  const oneIn = (count) => between(1, count) === 1;
  const pick = (items) => items[between(0, items.length - 1)];
  const hex = () =>
    between(0, 2 ** 31)
      .toString(16)
      .padStart(8, '0');
  return {
    between,
    oneIn,
    pick,
    /** At least one. */
    some(items) {
      const sure = pick(items);
      return items.filter((item) => item === sure || oneIn(2));
    },
    uid: () => `${hex()}-${hex()}`,
  };
}
