import { fnv1a } from '@flotilla/base';

/** The hash in the names that Karmada makes, which spells its decimal digits with others. */
export const karmadaHash = (text: string): string =>
  String(fnv1a(text)).replace(/\d/g, (digit) => '456789bcdf'.charAt(Number(digit)));
