// `--check`, in karmadactl's layout.
import { hasCode } from '@flotilla/base';
import { objectAt, stringAt, type YamlDocument } from '@flotilla/base/json';
import type { ScriptHost } from '@flotilla/interpreter';
import {
  type Customization,
  type Operation,
  OPERATIONS,
  ResourceInterpreterCustomization,
  scriptOf,
} from '@flotilla/kinds/customization';
import { splitApiVersion } from '@flotilla/kube';
import { admit } from '@flotilla/kube/kind';

const PADDING = 3;

/** The customization, or why the document is not one. */
export function customizationIn(value: unknown): Customization | string {
  const [apiVersion = '', kind = ''] = ['apiVersion', 'kind'].map((field) => stringAt(value, field));
  if (apiVersion !== ResourceInterpreterCustomization.apiVersion || kind !== ResourceInterpreterCustomization.kind) {
    const { group, version } = splitApiVersion(apiVersion);
    return `not a ResourceInterpreterCustomization, got ${group}/${version}, Kind=${kind}`;
  }
  const lacking = ['kind', 'apiVersion'].find((field) => !stringAt(value, 'spec', 'target', field));
  if (lacking) return `target.${lacking} no set`;
  try {
    const spec = { customizations: {}, ...objectAt(value, 'spec') };
    const { object, unknownFields } = admit(ResourceInterpreterCustomization, { ...objectAt(value), spec });
    for (const field of unknownFields) console.error(`warning: ${object.metadata.name} has the unknown field ${field}`);
    return object;
  } catch (error) {
    if (!hasCode(error, 'Invalid')) throw error;
    return error.message;
  }
}

/** Why the script does not compile, if it does not. */
async function compileErrorOf(script: string, { pool, signal }: ScriptHost): Promise<string | undefined> {
  try {
    await pool.run('check', { script }, signal);
    return undefined;
  } catch (error) {
    if (!hasCode(error, 'Invalid')) throw error;
    return error.message;
  }
}

async function reportOn(customization: Customization, host: ScriptHost) {
  const { apiVersion, kind } = customization.spec.target;
  const target = `TARGET: ${apiVersion} ${kind}`;
  const labelOf = (operation: Operation) => `    ${operation}:`;
  const width = Math.max(target.length, ...OPERATIONS.map((one) => labelOf(one).length)) + PADDING;
  const rows = await Promise.all(
    OPERATIONS.map(async (operation) => {
      const script = scriptOf(customization, operation);
      const error = script && (await compileErrorOf(script, host));
      const result = error ? `ERROR: ${error}${' '.repeat(PADDING)}` : script ? 'PASS' : 'UNSET';
      return { error, line: labelOf(operation).padEnd(width) + result };
    }),
  );
  const lines = [target.padEnd(width), 'RULERS:', ...rows.map(({ line }) => line)];
  return { lines, compiles: rows.every(({ error }) => !error) };
}

/** Prints whether each script compiles, and returns whether all did. */
export async function check(documents: readonly YamlDocument[], host: ScriptHost): Promise<boolean> {
  let hasPassed = true;
  for (const { value } of documents) {
    const customization = customizationIn(value);
    const { lines, compiles } =
      typeof customization === 'string'
        ? { lines: [customization], compiles: false }
        : await reportOn(customization, host);
    hasPassed &&= compiles;
    console.log(['-'.repeat(35), `SOURCE: ${stringAt(value, 'metadata', 'name') ?? ''}`, ...lines].join('\n'));
  }
  return hasPassed;
}
