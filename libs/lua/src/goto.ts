// Karmada's Lua has `goto`, and Lua 5.1 has not. A jump becomes a variable that names its label: the statements on the way
// are skipped while it is set, loops on the way are left, and the label clears it. Every line keeps its number.
import { isList, isObject } from '@flotilla/base/json';
import luaparse, { type Statement } from 'luaparse';

const JUMP = '__jump';
/** In a function with labels a `break` is a jump too, since a jump backwards adds a loop that would catch it. */
const BREAK = 'break';
/** A statement, because a semicolon may come next. */
const NOTHING = 'do end';
const LOOPS = ['WhileStatement', 'RepeatStatement', 'ForNumericStatement', 'ForGenericStatement'];

const rangeOf = (node: object) => (node as { range: [number, number] }).range;
const landing = (label: string) => `if ${JUMP} == '${label}' then ${JUMP} = nil end`;

const bodiesOf = (statement: Statement): Statement[][] =>
  statement.type === 'IfStatement'
    ? statement.clauses.map(({ body }) => body)
    : 'body' in statement && statement.type !== 'FunctionDeclaration'
      ? [statement.body]
      : [];

const jumpsTo = (label: string, block: readonly Statement[]): boolean =>
  block.some((one) =>
    one.type === 'GotoStatement' ? one.label.name === label : bodiesOf(one).some((body) => jumpsTo(label, body)),
  );

const hasLabel = (block: readonly Statement[]): boolean =>
  block.some((one) => one.type === 'LabelStatement' || bodiesOf(one).some(hasLabel));

function functionBodiesIn(node: unknown): Statement[][] {
  if (!isObject(node) && !isList(node)) return [];
  const own =
    isObject(node) && (node.type === 'Chunk' || node.type === 'FunctionDeclaration') ? [node.body as Statement[]] : [];
  return [...own, ...Object.values(node).flatMap(functionBodiesIn)];
}

class Rewriter {
  readonly edits: { start: number; end: number; text: string }[] = [];

  insert(at: number, text: string): void {
    this.edits.push({ start: at, end: at, text: ` ${text} ` });
  }

  /** Returns the labels that jumps out of the block may be on their way to. */
  block(statements: readonly Statement[], isLoopBody: boolean): Set<string> {
    const labels = statements.flatMap((one) => (one.type === 'LabelStatement' ? one.label.name : []));
    /** What closes each `if` and `repeat` that has been opened. */
    const closers: string[] = [];
    /** The jumps that are skipping statements, each with how much was open when it began. Locals from before stay in scope. */
    const skipping = new Map<string, number>();
    const escaping = new Set<string>();
    const skip = (at: number, jumps: readonly string[]) => {
      if (jumps.length === 0) return;
      for (const label of jumps) skipping.set(label, Math.min(skipping.get(label) ?? Infinity, closers.length));
      this.insert(at, `if not ${JUMP} then ${NOTHING}`);
      closers.push('end');
    };
    const isInAddedLoop = () => closers.some((one) => one !== 'end');

    for (const [index, statement] of statements.entries()) {
      const [start, end] = rangeOf(statement);
      if (statement.type === 'LabelStatement') {
        const { name } = statement.label;
        const depth = skipping.get(name) ?? closers.length;
        const ended = closers.splice(Math.max(depth, closers.findLastIndex((one) => one !== 'end') + 1));
        const loops = jumpsTo(name, statements.slice(index));
        this.edits.push({ start, end, text: ` ${ended.join(' ')} ${loops ? 'repeat' : ''} ${landing(name)} ` });
        if (loops) closers.push(`until ${JUMP} ~= '${name}'`);
        skipping.delete(name);
        skip(end, [...skipping.keys()]);
        continue;
      }
      const jumps = [...this.#statement(statement)];
      const outward = jumps.filter((label) => !labels.includes(label));
      for (const label of outward) escaping.add(label);
      // Leaving at once keeps the locals that an `until` reads in its scope.
      const leavesNow = isLoopBody && !isInAddedLoop() && outward.length > 0;
      if (leavesNow) {
        this.insert(end, `if ${outward.map((label) => `${JUMP} == '${label}'`).join(' or ')} then break end`);
      }
      skip(end, leavesNow ? jumps.filter((label) => labels.includes(label)) : jumps);
    }

    const last = statements.at(-1);
    const leave = isLoopBody && escaping.size > 0 ? [`if ${JUMP} then break end`] : [];
    if (last) this.insert(rangeOf(last)[1], [...closers.reverse(), ...leave].join(' '));
    return escaping;
  }

  #statement(statement: Statement): Set<string> {
    const [start, end] = rangeOf(statement);
    if (statement.type === 'GotoStatement' || statement.type === 'BreakStatement') {
      const label = statement.type === 'GotoStatement' ? statement.label.name : BREAK;
      this.edits.push({ start, end, text: `${JUMP} = '${label}'` });
      return new Set([label]);
    }
    if (statement.type === 'ReturnStatement') {
      this.insert(start, 'do');
      this.insert(end, 'end');
    }
    const isLoop = LOOPS.includes(statement.type);
    const leaving = new Set(bodiesOf(statement).flatMap((body) => [...this.block(body, isLoop)]));
    if (isLoop && leaving.delete(BREAK)) this.insert(end, landing(BREAK));
    return leaving;
  }
}

/** The script with no `goto`. It throws if the script is not Lua 5.2 either. */
export function withoutGoto(script: string): string {
  const rewriter = new Rewriter();
  for (const body of functionBodiesIn(luaparse.parse(script, { luaVersion: '5.2', ranges: true }))) {
    const [first] = body;
    if (!first || !hasLabel(body)) continue;
    rewriter.insert(rangeOf(first)[0], `local ${JUMP};`);
    rewriter.block(body, false);
  }
  let [result, copied] = ['', 0];
  for (const { start, end, text } of rewriter.edits.sort((a, b) => a.start - b.start)) {
    result += script.slice(copied, start) + text;
    copied = end;
  }
  return result + script.slice(copied);
}
