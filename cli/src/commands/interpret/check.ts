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

async function compileResultOf(
  customization: Customization,
  operation: Operation,
  { pool, signal }: ScriptHost,
): Promise<string> {
  const script = scriptOf(customization, operation);
  if (!script) return 'UNSET';
  try {
    await pool.run('check', { script }, signal);
    return 'PASS';
  } catch (error) {
    if (!hasCode(error, 'Invalid')) throw error;
    return `ERROR: ${error.message}`;
  }
}

async function reportOn(customization: Customization, host: ScriptHost): Promise<string[]> {
  const { apiVersion, kind } = customization.spec.target;
  const target = `TARGET: ${apiVersion} ${kind}`;
  const labelOf = (operation: Operation) => `    ${operation}:`;
  const width = Math.max(target.length, ...OPERATIONS.map((one) => labelOf(one).length)) + PADDING;
  const rows = OPERATIONS.map(async (operation) => {
    const result = await compileResultOf(customization, operation, host);
    return labelOf(operation).padEnd(width) + result + (result.startsWith('ERROR') ? ' '.repeat(PADDING) : '');
  });
  return [target.padEnd(width), 'RULERS:', ...(await Promise.all(rows))];
}

/** Prints whether each script compiles, and returns whether all did. */
export async function check(documents: readonly YamlDocument[], host: ScriptHost): Promise<boolean> {
  let hasPassed = true;
  for (const { value } of documents) {
    const customization = customizationIn(value);
    const lines = typeof customization === 'string' ? [customization] : await reportOn(customization, host);
    hasPassed &&= typeof customization !== 'string' && !lines.some((line) => /^ +\w+: +ERROR/.test(line));
    console.log(['-'.repeat(35), `SOURCE: ${stringAt(value, 'metadata', 'name') ?? ''}`, ...lines].join('\n'));
  }
  return hasPassed;
}
