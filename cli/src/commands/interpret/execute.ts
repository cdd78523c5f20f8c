// `--operation`, with karmadactl's inputs and output.
import { FlotillaError, messageOf } from '@flotilla/base';
import { formatYaml, isObject, objectAt, stringAt, type YamlDocument } from '@flotilla/base/json';
import { offlineRulesFor, type ScriptHost } from '@flotilla/interpreter';
import type { ClusterReport } from '@flotilla/kinds/binding';
import type { Customization, Operation } from '@flotilla/kinds/customization';
import type { KubeObject } from '@flotilla/kube';
import type { SlowRules } from '@flotilla/rules';
import { readDocuments } from '../../files/documents.ts';
import { customizationIn } from './check.ts';

export interface InputOptions {
  readonly desiredFile?: string;
  readonly observedFile?: string;
  readonly statusFile?: string;
  readonly desiredReplica: number;
}

interface Inputs {
  readonly object: KubeObject;
  readonly observed: KubeObject;
  readonly reports: readonly ClusterReport[];
  readonly replicas: number;
}

const refuse = (message: string) => new FlotillaError('BadRequest', message);

async function objectIn(file: string | undefined): Promise<KubeObject | undefined> {
  if (!file) return undefined;
  const [first, ...others] = await readDocuments([file]);
  if (!first || others.length > 0) throw refuse(`${file} must hold one object, not ${first ? others.length + 1 : 0}`);
  const { value, placeOf } = first;
  const [apiVersion, kind] = [stringAt(value, 'apiVersion'), stringAt(value, 'kind')];
  if (!apiVersion || !kind) throw refuse(`${placeOf()}: the object has no ${kind ? 'apiVersion' : 'kind'}`);
  const metadata: object = objectAt(value, 'metadata') ?? {};
  return { ...objectAt(value), apiVersion, kind, metadata: metadata as KubeObject['metadata'] };
}

async function reportsIn(file: string | undefined): Promise<ClusterReport[]> {
  return (await readDocuments(file ? [file] : [])).map(({ value, placeOf }) => {
    if (!isObject(value)) {
      throw refuse(`${placeOf()}: each cluster's item must be a document of its own, not in a list`);
    }
    return { clusterName: '', ...value };
  });
}

function objectsFor(
  operation: Operation,
  desired?: KubeObject,
  observed?: KubeObject,
): Pick<Inputs, 'object' | 'observed'> {
  const object = desired ?? observed;
  if (operation === 'Retain' && !desired) throw new Error('desired, desired-file options are not set');
  if (operation === 'Retain' && !observed) throw new Error('observed, observed-file options are not set');
  if (!object) throw new Error('desired-file, observed-file options are not set');
  if (operation !== 'Retain' && desired && observed) {
    throw new Error('you can not specify both desired-file and observed-file options');
  }
  return { object, observed: observed ?? object };
}

/** The results by their labels. */
async function resultsOf(
  rules: Required<SlowRules>,
  operation: Operation,
  inputs: Inputs,
  now: number,
): Promise<object> {
  const { object, observed, reports, replicas } = inputs;
  switch (operation) {
    case 'Retain':
      return { retained: await rules.Retain(object, observed) };
    case 'InterpretReplica': {
      const demand = await rules.InterpretReplica(object);
      return { replica: demand.replicas, requires: demand.requirements };
    }
    case 'InterpretComponent':
      return { components: await rules.InterpretComponent(object) };
    case 'ReviseReplica':
      return { revised: await rules.ReviseReplica(object, replicas) };
    case 'InterpretStatus':
      return { status: await rules.InterpretStatus(object) };
    case 'AggregateStatus':
      return { aggregatedStatus: await rules.AggregateStatus(object, reports, now) };
    case 'InterpretHealth':
      return { healthy: await rules.InterpretHealth(object) };
    case 'InterpretDependency':
      return { dependencies: await rules.InterpretDependency(object) };
  }
}

function requireCustomization({ value, placeOf }: YamlDocument): Customization {
  const customization = customizationIn(value);
  if (typeof customization === 'string') throw refuse(`${placeOf()}: ${customization}`);
  return customization;
}

/** Prints the results, or why there are none, and returns whether it went well. */
export async function execute(
  operation: Operation,
  documents: readonly YamlDocument[],
  options: InputOptions,
  host: ScriptHost,
): Promise<boolean> {
  const customizations = documents.map(requireCustomization);
  const [desired, observed] = [await objectIn(options.desiredFile), await objectIn(options.observedFile)];
  const reports = await reportsIn(options.statusFile);
  try {
    const inputs = { ...objectsFor(operation, desired, observed), reports, replicas: options.desiredReplica };
    const { apiVersion, kind } = inputs.object;
    const rules = offlineRulesFor(inputs.object, customizations, host);
    if (!rules[operation]) {
      throw new Error(`rule is not enabled\nNo script or bundled rule has this operation for ${apiVersion} ${kind}.`);
    }
    const results = Object.entries(await resultsOf(rules as Required<SlowRules>, operation, inputs, host.clock.now()));
    for (const [index, [label, value]] of results.entries()) {
      process.stdout.write(`---\n# [${index + 1}/${results.length}] ${label}:\n${formatYaml(value)}`);
    }
    return true;
  } catch (error) {
    console.error(`Execute ${operation} error: ${messageOf(error)}`);
    return false;
  }
}
