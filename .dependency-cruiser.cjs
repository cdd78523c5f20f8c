const CLI_CLIENT = '^cli/src/(commands|client|terminal|files|command-line)/';
const CLI_SERVER =
  '^(cli/src/server|services/(?!api/)[^/]+|libs/(store|runtime|rpc|auth|lua|kube-server|simulated-member))/';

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
      name: 'cli-client-runs-no-server',
      severity: 'error',
      from: { path: CLI_CLIENT, pathNot: '^cli/src/commands/(plan|interpret)/' },
      to: { path: CLI_SERVER },
    },
    {
      name: 'cli-plan-sees-only-the-sandbox',
      severity: 'error',
      from: { path: '^cli/src/commands/plan/' },
      to: { path: CLI_SERVER, pathNot: '^cli/src/server/sandbox/index\\.ts$' },
    },
    {
      name: 'cli-interpret-runs-only-the-interpreter',
      severity: 'error',
      from: { path: '^cli/src/commands/interpret/' },
      to: { path: CLI_SERVER, pathNot: '^(services/interpreter/|cli/src/server/script-pool\\.ts$)' },
    },
    {
      name: 'cli-client-takes-only-types-from-the-api',
      severity: 'error',
      from: { path: CLI_CLIENT },
      to: { path: '^services/api/', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'cli-commands-are-imported-only-by-the-program',
      severity: 'error',
      from: { path: '^cli/src/', pathNot: '^cli/src/(commands/|program\\.ts$)' },
      to: { path: '^cli/src/commands/' },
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
