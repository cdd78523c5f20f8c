// Arbitrary input, and valid input that has been damaged.
import fc from 'fast-check';

const STRETCHED_LENGTH = 256 << 10;

/** Those that JavaScript gives a meaning, and those that the parsers do. */
const ODD_KEYS = ['__proto__', 'constructor', 'toString', 'length', '', '.', '0', '-', '~/', '$patch', 'name', '\n'];
const ODD_TEXT = [...'{}[]()"\'\\/,.:=!*&$~%@#-+ \n\t\0', '\ud800', '\u2028', '\ufeff', '😀', '9'.repeat(20), '1e999'];

export const key = fc.oneof(fc.constantFrom('a', 'b', 'c'), fc.constantFrom(...ODD_KEYS));
const scalar = fc.oneof(
  fc.constantFrom(null, true, false, 0, -1, 0.5, 2 ** 31, 1e300, 2n ** 63n - 1n),
  fc.constantFrom(...ODD_KEYS, ...ODD_TEXT),
  fc.string({ maxLength: 4 }),
);
export const { json, object } = fc.letrec((tie) => ({
  json: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('json'), { maxLength: 3 }), tie('object')),
  object: fc.array(fc.tuple(key, tie('json')), { maxLength: 3 }).map(Object.fromEntries),
}));

const place = fc.noBias(fc.nat());

/** Deletes, repeats or replaces a few short runs. */
function spliced(valid, piece) {
  const edit = fc.record({ at: place, length: fc.nat(4), put: fc.oneof(piece, fc.constant(''), fc.nat(3)) });
  return fc.tuple(valid, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text, edits]) =>
    edits.reduce((sofar, { at, length, put }) => {
      const start = at % (sofar.length + 1);
      const middle = typeof put === 'number' ? sofar.slice(start, start + length).repeat(put) : put;
      return sofar.slice(0, start) + middle + sofar.slice(start + length);
    }, text),
  );
}

/** A short run is repeated until the whole is long, which is what makes a pattern backtrack or a parser go deep. */
function stretch(short, convert) {
  return fc.tuple(short, place, fc.integer({ min: 1, max: 8 }), fc.boolean()).map(([text, at, length, isCut]) => {
    const start = at % (text.length + 1);
    const [before, repeated, after] = [
      text.slice(0, start),
      text.slice(start, start + length) || ' ',
      isCut ? '' : text.slice(start + length),
    ];
    const make = () => convert(before + repeated.repeat(STRETCHED_LENGTH / repeated.length) + after);
    return { before, repeated, after, make };
  });
}

function around(valid, piece, convert) {
  const short = fc.oneof(
    valid,
    { arbitrary: spliced(valid, piece), weight: 4 },
    fc.string({ unit: piece, maxLength: 20 }),
  );
  return { inputs: short.map(convert), stretched: stretch(short, convert) };
}

const oneOf = (valid) => (Array.isArray(valid) ? fc.constantFrom(...valid) : valid);

/** `valid` is a list of examples, or an arbitrary. `words` are those of the parser's grammar. */
export const textLike = (valid, ...words) =>
  around(
    oneOf(valid),
    fc.oneof(fc.constantFrom(...ODD_TEXT, ...ODD_KEYS), fc.string({ maxLength: 2 }), ...words.map(fc.constant)),
    (text) => text,
  );

export const bytesLike = (valid) =>
  around(
    oneOf(valid).map((bytes) => bytes.toString('latin1')),
    fc.nat(255).map((code) => String.fromCharCode(code)),
    (text) => Buffer.from(text, 'latin1'),
  );

export function pathsIn(value, path = []) {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [path, ...children.flatMap(([step, child]) => pathsIn(child, [...path, step]))];
}

function changedAt(value, [step, ...rest], change) {
  if (step === undefined) return change(value);
  const entries = Object.entries(value)
    .map(([name, child]) => [name, name === step ? changedAt(child, rest, change) : child])
    .filter(([, child]) => child !== undefined);
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

/** Each keeps the type, so that the value gets past a schema and on to the rules behind it. */
function twisted(value, { name, other, text }) {
  if (Array.isArray(value)) return other ? [...value, ...value] : [];
  if (typeof value === 'string') return other ? value + text : text;
  if (typeof value === 'number') return other ? -value : 2 ** 31 - 1;
  return typeof value === 'object' && value !== null && other ? { ...value, [name]: other } : {};
}

/** With up to three values inside it removed, replaced or twisted. */
export function jsonLike(valid) {
  const how = fc.constantFrom('remove', 'replace', 'twist', 'twist');
  const edit = fc.record({ at: place, how, name: key, other: json, text: fc.constantFrom(...ODD_KEYS, ...ODD_TEXT) });
  return fc.tuple(oneOf(valid), fc.array(edit, { maxLength: 3 })).map(([value, edits]) =>
    edits.reduce((sofar, one) => {
      const paths = pathsIn(sofar).slice(1);
      const change = { remove: () => undefined, replace: () => one.other, twist: (old) => twisted(old, one) }[one.how];
      return paths.length > 0 ? changedAt(sofar, paths[one.at % paths.length], change) : sofar;
    }, value),
  );
}
