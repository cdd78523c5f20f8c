module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'everything-resolves', severity: 'error', from: {}, to: { couldNotResolve: true } },
    { name: 'libs-stay-below', severity: 'error', from: { path: '^libs/' }, to: { path: '^(services|cli)/' } },
    {
      name: 'services-stand-alone',
      severity: 'error',
      from: { path: '^services/([^/]+)/' },
      to: { path: '^(services|cli)/', pathNot: '^services/$1/' },
    },
    {
      name: 'console-shares-only-types',
      severity: 'error',
      from: { path: '^console/' },
      to: { path: '^(libs|services|cli)/', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'model-is-the-bottom',
      severity: 'error',
      from: { path: '^libs/model/' },
      to: { path: '^libs/', pathNot: '^libs/model/' },
    },
    {
      name: 'model-does-no-io',
      severity: 'error',
      from: { path: '^libs/model/' },
      to: { dependencyTypes: ['core'], pathNot: '^(crypto|events)$' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '/generated/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
