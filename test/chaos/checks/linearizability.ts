// The operations on a register have one order that explains every answer, and in which each falls between its request and
// its reply. The search is Wing and Gong's, with Lowe's memory of the states that lead nowhere.
import { groupBy } from '@flotilla/base';

const FIRM_ANSWERS = ['OK', 'NotFound', 'AlreadyExists', 'Invalid'];
const isRead = ({ verb }) => verb === 'get' || verb === 'list';

/** The next value and the answer. A register that does not exist holds `undefined`. */
function apply(held, { verb, value, expected }) {
  if (verb === 'list') return [held, 'OK'];
  if (verb === 'create') return held === undefined ? [value, 'OK'] : [held, 'AlreadyExists'];
  if (held === undefined) return [held, 'NotFound'];
  if (verb === 'swap' && held !== expected) return [held, 'Invalid'];
  return [{ get: held, write: value, swap: value, delete: undefined }[verb], 'OK'];
}

/** Whether its answer says anything of the register. */
export const isFirm = ({ answer, isInDoubt }) => FIRM_ANSWERS.includes(answer) && !isInDoubt;

/** A write with no answer may take effect at any time after its request, or never. */
const isOpen = (operation) => operation.outcome === 'unknown' && !isRead(operation);

/** The operation that no order gets past, if there is one. */
function obstacleIn(operations) {
  const all = operations.map((operation, index) => ({ ...operation, bit: 1n << BigInt(index) }));
  const firm = all.filter(isFirm).sort((a, b) => a.endedAt - b.endedAt);
  const tried = new Set();
  let furthest = 0;

  function canFinish(done, held) {
    const due = firm.findIndex(({ bit }) => !(done & bit));
    if (due < 0) return true;
    if (tried.has(`${done} ${held}`)) return false;
    tried.add(`${done} ${held}`);
    furthest = Math.max(furthest, due);
    return all.some((operation) => {
      if (done & operation.bit || operation.sentAt > firm[due].endedAt) return false;
      const [next, answer] = apply(held, operation);
      const fits = isOpen(operation)
        ? next !== held
        : answer === operation.answer && (!isRead(operation) || operation.read === held);
      return fits && canFinish(done | operation.bit, next);
    });
  }
  return canFinish(0n, undefined) ? undefined : operations[all.indexOf(firm[furthest])];
}

export function unorderable({ operations }) {
  const telling = operations.filter((operation) => isFirm(operation) || isOpen(operation));
  return [...groupBy(telling, ({ key }) => key).values()].flatMap((ofOneRegister) => {
    const operation = obstacleIn(ofOneRegister);
    return operation ? [{ problem: 'no order explains this answer', operation }] : [];
  });
}
