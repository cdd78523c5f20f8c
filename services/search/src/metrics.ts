import type { Ports } from '@flotilla/runtime';
import type { Caches } from './cache/caches.ts';
import type { Budget } from './cache/usage.ts';

export function measureCaches({ metrics }: Ports<'metrics'>, caches: Caches): void {
  const measure = (name: string, help: string, read: (budget: Budget) => number) =>
    metrics.measureAtScrape(`search_${name}`, help, ['registry'], () =>
      caches.budgets.map((budget) => ({ labels: { registry: budget.name }, value: read(budget) })),
    );
  measure('objects', 'Objects that this replica has cached for a registry', ({ used }) => used.objects);
  measure('objects_limit', 'The most that it may have', ({ limits }) => limits.objects);
  measure('bytes', "The memory that a registry's objects take in this replica", ({ used }) => used.bytes);
  measure('bytes_limit', 'The most that they may take', ({ limits }) => limits.bytes);
  metrics.countAtScrape('search_caches', 'Caches of one kind from one cluster', ['state'], () =>
    caches.all().map(({ health }) => ({ state: health.state })),
  );
}
