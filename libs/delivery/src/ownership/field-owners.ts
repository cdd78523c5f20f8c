import { groupBy } from '@flotilla/base';
import { isObject, type JsonObject, objectAt, own, parseJson } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { fieldSchema, resolve, type Schema } from '@flotilla/kube/schema';
import { indexItems, keysSetIn } from './item-index.ts';
import { type Manager, managerOf, type Role } from './managers.ts';

/** One manager's part of a value, in the FieldsV1 format. It has no tree if the value is all that manager's. */
interface Claim {
  readonly manager: Manager;
  readonly tree?: JsonObject;
  /** The manager has a value that this one is inside of. */
  readonly isInherited?: boolean;
}

/** Of several that share a field, the first of these counts. */
const PRECEDENCE: readonly Role[] = ['subresource', 'controller', 'person', 'flotilla'];

/** FieldsV1 spells "all of this" and "this, while it was empty" alike. Only the schema tells which is meant. */
function hasSeparateFields(schema: Schema | undefined): boolean {
  const resolved = { ...(schema && resolve(schema)), ...schema };
  return (
    resolved['x-kubernetes-map-type'] !== 'atomic' && Boolean(resolved.properties ?? resolved.additionalProperties)
  );
}

const itemStepsIn = ({ tree = {} }: Claim) => Object.keys(tree).filter((step) => /^[kv]:/.test(step));
const identityIn = (step: string) => parseJson(step.slice(2));

type StepFinder = (item: unknown) => string | undefined;
const finders = new WeakMap<JsonObject, StepFinder>();

/** Steps are grouped by the fields that they name, which in one list are almost always the same. */
function stepFinderFor(claim: Claim): StepFinder {
  const all = itemStepsIn(claim).map((step, order) => {
    const identity = identityIn(step);
    return {
      step,
      order,
      identity,
      keys: step.startsWith('k:') && isObject(identity) ? Object.keys(identity) : undefined,
    };
  });
  const groups = [...groupBy(all, ({ keys }) => keys?.join()).values()].map((steps) => ({
    steps,
    matching: indexItems(steps.map(({ identity }) => identity)),
  }));
  return (item) =>
    groups
      .flatMap(({ steps, matching }) => {
        const [{ keys }] = steps;
        return steps[matching(item, keys && keysSetIn(item, keys)).at(-1) ?? -1] ?? [];
      })
      .sort((a, b) => a.order - b.order)[0]?.step;
}

function stepTo(item: unknown, claim: Claim): string | undefined {
  if (!claim.tree) return undefined;
  const find = finders.get(claim.tree) ?? stepFinderFor(claim);
  finders.set(claim.tree, find);
  return find(item);
}

/** Who has set one value of a copy, and the values inside it. What admission has added is nobody's. */
export class FieldOwners {
  private constructor(
    private readonly claims: readonly Claim[],
    private readonly schema: Schema | undefined,
  ) {}

  static of({ apiVersion, kind, metadata }: KubeObject): FieldOwners {
    const known = own<Pick<Kind, 'apiVersion' | 'schema'>>(builtIn, kind);
    const claims = (metadata.managedFields ?? []).map((entry) => ({
      manager: managerOf(entry),
      tree: objectAt(entry, 'fieldsV1') ?? {},
    }));
    return new FieldOwners(claims, known?.apiVersion === apiVersion ? known.schema : undefined);
  }

  field(name: string): FieldOwners {
    const schema = this.schema && fieldSchema(this.schema, name);
    return new FieldOwners(
      this.#claimsAt(() => `f:${name}`, !hasSeparateFields(schema)),
      schema,
    );
  }

  /** `item` is the copy's own, with its defaults. */
  item(item: unknown): FieldOwners {
    return new FieldOwners(
      this.#claimsAt((claim) => stepTo(item, claim), true),
      this.schema && resolve(this.schema).items,
    );
  }

  /** Who has set the value itself, and not only something inside it. */
  get owner(): Manager | undefined {
    const owners = this.claims.filter(({ tree }) => !tree || Object.hasOwn(tree, '.') || isEmpty(tree));
    // Someone who has applied the same value as our manifest shares it with us, and has not taken it.
    const ours = owners.find(({ manager, isInherited }) => manager.role === 'flotilla' && !isInherited);
    return (
      ours?.manager ?? PRECEDENCE.flatMap((role) => owners.filter(({ manager }) => manager.role === role))[0]?.manager
    );
  }

  /** Whether the value can have only one owner, for all that is inside it. */
  get isAtomic(): boolean {
    return this.claims.some(({ tree }) => !tree);
  }

  get hasOursInside(): boolean {
    return this.claims.some(({ manager, tree }) => manager.role === 'flotilla' && tree && !isEmpty(tree));
  }

  /** The fields that identify an item of this list: none for a set, and nothing if items have no owners of their own. */
  get itemKeys(): readonly string[] | undefined {
    const [step] = this.claims.flatMap(itemStepsIn);
    if (step === undefined) return undefined;
    return step.startsWith('k:') ? Object.keys(identityIn(step) as JsonObject) : [];
  }

  #claimsAt(stepIn: (claim: Claim) => string | undefined, isEmptyWhole: boolean): Claim[] {
    return this.claims.flatMap((claim) => {
      if (!claim.tree) return { ...claim, isInherited: true };
      const tree = objectAt(claim.tree, stepIn(claim) ?? '');
      return tree ? { manager: claim.manager, tree: isEmptyWhole && isEmpty(tree) ? undefined : tree } : [];
    });
  }
}

const isEmpty = (tree: JsonObject) => Object.keys(tree).length === 0;
