const REQUIRES = ' requires ';
const isRequirement = (line) => line.includes(REQUIRES);

/**
 * Compares two lists of an interface. A line is something that users may rely on, so lines may be added and not removed.
 * For `SUBJECT requires INPUT` it is the other way round, unless the subject is new.
 */
export function breakingChanges(released, current) {
  const [before, now] = [new Set(released), new Set(current)];
  const removed = [...before].filter((line) => !isRequirement(line) && !now.has(line));
  const required = [...now].filter(
    (line) => isRequirement(line) && !before.has(line) && before.has(line.split(REQUIRES)[0]),
  );
  return [...removed.map((line) => `no longer true: ${line}`), ...required.map((line) => `new: ${line}`)];
}
