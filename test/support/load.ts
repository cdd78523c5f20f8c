/** What makes a namespace of a simulated member busy. docs/metrics-apis.md has the keys. */
export const loadIn = (namespace, data) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { namespace, name: 'simulated-load' },
  data,
});

export const workloadIn = (namespace, name, replicas, containers = ['app']) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace, name },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: containers.map((one) => ({ name: one, image: 'nginx' })) },
    },
  },
});
