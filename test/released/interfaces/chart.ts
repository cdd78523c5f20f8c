// The chart's values: their defaults, and that a template reads them. test/real-members checks what they render.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

function describeDefaults(at, value) {
  const isMap = value !== null && typeof value === 'object' && !Array.isArray(value);
  const fields = isMap ? Object.entries(value) : [];
  if (fields.length === 0) return [`${at} default ${JSON.stringify(value)}`];
  return fields.flatMap(([name, field]) => describeDefaults(`${at}.${name}`, field));
}

function describeTemplate(template) {
  // A service's own values are read through the variable of a loop.
  const variable = /range \$\w+, \$(\w+) := \$?\.Values\.services\b/.exec(template)?.[1];
  const text = variable ? template.replaceAll(`$${variable}.`, '.Values.services.*.') : template;
  const all = (pattern, describe) => [...text.matchAll(pattern)].map((match) => describe(...match.slice(1)));
  return [
    ...all(/\.Values(\.[\w.*]+)/g, (path) => `values${path} is read`),
    ...all(/\.Values(\.[\w.*]+) \| default ("[^"]*")/g, (path, value) => `values${path} default ${value}`),
    ...all(/required "[^"]*" \$?\.Values(\.[\w.*]+)/g, (path) => `values requires ${path}`),
  ];
}

export function describeChart(checkout) {
  const chart = join(checkout, 'deploy/chart');
  const templates = readdirSync(join(chart, 'templates')).map((name) => join(chart, 'templates', name));
  return [
    'values',
    ...describeDefaults('values', parse(readFileSync(join(chart, 'values.yaml'), 'utf8'))),
    ...templates.flatMap((file) => describeTemplate(readFileSync(file, 'utf8'))),
  ];
}
