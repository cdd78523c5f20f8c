import { afterAll, beforeAll, describe } from 'vitest';
import { foundingBehaviours } from './founding-behaviours.ts';
import { startProcessStack } from './process-stack.ts';

let stack;
beforeAll(async () => {
  stack = await startProcessStack();
  await stack.up();
});
afterAll(() => stack.dispose());

describe('the founding behaviours', () => foundingBehaviours(() => stack));
