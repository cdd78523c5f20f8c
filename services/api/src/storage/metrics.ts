import { type Ports, STORAGE_MEASURES, type StorageCaps } from '@flotilla/runtime';

/** For each measure. It bounds the series, however many namespaces there are. */
const MAX_NAMESPACES_SHOWN = 20;

export function measureStorage({ metrics }: Ports<'metrics'>, caps: StorageCaps): void {
  const help = 'The part of its storage cap that a namespace uses, for the fullest namespaces';
  metrics.measureAtScrape('namespace_storage_used_ratio', help, ['namespace', 'measure'], () => {
    const capped = caps.cappedNamespaces();
    return STORAGE_MEASURES.flatMap((measure) =>
      capped
        .flatMap((namespace) => {
          const cap = caps.capOf(namespace)?.[measure];
          if (cap === undefined) return [];
          return { labels: { namespace, measure }, value: cap > 0 ? caps.useOf(namespace)[measure] / cap : 1 };
        })
        .sort((a, b) => b.value - a.value)
        .slice(0, MAX_NAMESPACES_SHOWN),
    );
  });
}
