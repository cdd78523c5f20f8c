// The variables of docker-compose.yml, and their defaults.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export function describeCompose(checkout) {
  const text = readFileSync(join(checkout, 'docker-compose.yml'), 'utf8');
  return [...text.matchAll(/\$\{(\w+):?-([^}]*)\}/g)].map(([, name, value]) => `${name} default ${value}`);
}
