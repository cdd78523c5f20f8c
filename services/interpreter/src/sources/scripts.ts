import { type Clock, FlotillaError, hasCode, isFinal, messageOf } from '@flotilla/base';
import { compareText, filterKeys, unlessEmpty } from '@flotilla/base/json';
import { distinctDependencies } from '@flotilla/kinds/binding';
import { type Customization, type Operation, scriptOf } from '@flotilla/kinds/customization';
import { groupKindOf } from '@flotilla/kube';
import type { ScriptPool } from '@flotilla/lua';
import type { SlowRules } from '@flotilla/rules';
import { asComponents, asDependencies, asObject, asReplicas, asStatus, asVerdict } from './answers.ts';

const FUNCTIONS = {
  Retain: 'Retain',
  InterpretReplica: 'GetReplicas',
  InterpretComponent: 'GetComponents',
  ReviseReplica: 'ReviseReplica',
  InterpretStatus: 'ReflectStatus',
  AggregateStatus: 'AggregateStatus',
  InterpretHealth: 'InterpretHealth',
  InterpretDependency: 'GetDependencies',
} as const satisfies Record<Operation, string>;

/** Only through `os` can a script answer the same input in two ways. */
const MAY_READ_CLOCK = /\bos\b/;

export interface ScriptHost {
  readonly pool: ScriptPool;
  readonly clock: Clock;
  readonly signal: AbortSignal;
}

/** The rules that these customizations of one kind make. The first by name counts, but all name dependencies. */
export function scriptedRules(
  customizations: readonly Customization[],
  { pool, clock, signal }: ScriptHost,
): SlowRules {
  const ordered = customizations.toSorted((a, b) => compareText(a.metadata.name, b.metadata.name));
  const defining = (operation: Operation) => ordered.filter((one) => scriptOf(one, operation));

  async function run<T>(
    operation: Operation,
    input: readonly unknown[],
    read: (first: unknown, second: unknown) => T,
    customization = defining(operation)[0] as Customization,
  ): Promise<T> {
    const call = { name: FUNCTIONS[operation], input, now: clock.now() };
    const job = { script: scriptOf(customization, operation) ?? '', call };
    const blame = (cause: unknown, isRepeatable: boolean) =>
      new FlotillaError('Invalid', `customization ${customization.metadata.name}: ${messageOf(cause)}`, {
        cause,
        final: isRepeatable && !MAY_READ_CLOCK.test(job.script),
      });
    const [first, second] = await pool
      .run(groupKindOf(customization.spec.target), job, signal)
      .catch((error: unknown) => {
        throw hasCode(error, 'Invalid') ? blame(error, isFinal(error)) : error;
      });
    try {
      return read(first, second);
    } catch (error) {
      throw blame(error, true);
    }
  }

  const all: Required<SlowRules> = {
    Retain: (desired, observed) => run('Retain', [desired, observed], asObject),
    InterpretReplica: (object) =>
      run('InterpretReplica', [object], (count, requirements) => asReplicas(object, count, requirements)),
    InterpretComponent: (object) => run('InterpretComponent', [object], asComponents),
    ReviseReplica: (object, replicas) => run('ReviseReplica', [object, replicas], asObject),
    InterpretStatus: (object) => run('InterpretStatus', [object], asStatus),
    AggregateStatus: (object, reports) => run('AggregateStatus', [object, unlessEmpty(reports)], asObject),
    InterpretHealth: (object) => run('InterpretHealth', [object], asVerdict),
    async InterpretDependency(object) {
      const lists = defining('InterpretDependency').map((one) =>
        run('InterpretDependency', [object], asDependencies, one),
      );
      return distinctDependencies((await Promise.all(lists)).flat());
    },
  };
  return filterKeys<unknown>(all, (operation) => defining(operation as Operation).length > 0);
}
