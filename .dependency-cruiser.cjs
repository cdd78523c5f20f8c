/** From the bottom up. A library may import only those in the rows before its own. */
const LAYERS = [
  ['base'],
  ['doctor', 'kube'],
  ['kinds'],
  ['rules'],
  ['assess', 'controller', 'kube-client', 'lua', 'store'],
  ['actions', 'delivery', 'runtime'],
  ['auth'],
  ['kube-server', 'rpc'],
  ['members', 'simulated-member'],
];

const TESTS = '\\.(test|bench)\\.ts$';
const libs = (...names) => `^libs/(${names.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const PURE_LAYERS = libs('base', 'kube', 'kinds', 'rules', 'assess', 'doctor');
/** An entry of its own, which the store and the agent share although the agent may not reach the store. */
const DIRECTORIES = '^libs/base/src/directories\\.ts$';

const CLI_CLIENT = '^cli/src/(commands|client|terminal|files|command-line)/';
const CLI_SERVER =
  '^(cli/src/(server|agent|process)|services/(?!api/)[^/]+|libs/(store|controller|delivery|runtime|rpc|auth|lua|kube-server|members|simulated-member))/';
/** Pure functions, which say what delivery would do. */
const TAKEOVER_PREVIEW = '^libs/delivery/src/preview\\.ts$';

const cliRules = [
  forbid(
    'cli-client-runs-no-server',
    { path: CLI_CLIENT, pathNot: '^cli/src/commands/(plan|interpret)/' },
    { path: CLI_SERVER, pathNot: TAKEOVER_PREVIEW },
  ),
  forbid(
    'cli-plan-sees-only-the-sandbox',
    { path: '^cli/src/commands/plan/' },
    { path: CLI_SERVER, pathNot: ['^cli/src/server/sandbox/index\\.ts$', TAKEOVER_PREVIEW] },
  ),
  forbid(
    'cli-interpret-runs-only-the-interpreter',
    { path: '^cli/src/commands/interpret/' },
    { path: CLI_SERVER, pathNot: '^(services/interpreter/|cli/src/process/script-pool\\.ts$)' },
  ),
  forbid(
    'cli-client-takes-only-types-from-the-api',
    { path: CLI_CLIENT },
    { path: '^services/api/', dependencyTypesNot: ['type-only'] },
  ),
  forbid(
    'cli-commands-are-imported-only-by-the-program',
    { path: '^cli/src/', pathNot: '^cli/src/(commands/|program\\.ts$)' },
    { path: '^cli/src/commands/' },
  ),
];

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((name) =>
    forbid(
      `${name}-imports-only-lower-layers`,
      { path: libs(name) },
      {
        path: '^libs/',
        pathNot: libs(name, ...LAYERS.slice(0, index).flat()),
      },
    ),
  ),
);

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('everything-resolves', {}, { couldNotResolve: true }),
    forbid('every-library-has-a-layer', {}, { path: '^libs/', pathNot: libs(...LAYERS.flat()) }),
    ...layerRules,
    ...cliRules,
    forbid('libs-stay-below', { path: '^libs/' }, { path: '^(services|cli)/' }),
    forbid(
      'services-stand-alone',
      { path: '^services/([^/]+)/' },
      { path: '^(services|cli)/', pathNot: '^services/$1/' },
    ),
    forbid(
      'pure-layers-do-no-io',
      { path: PURE_LAYERS, pathNot: [TESTS, DIRECTORIES] },
      { dependencyTypes: ['core'], pathNot: '^(crypto|events)$' },
    ),
    forbid('pure-layers-sync-no-directory', { path: PURE_LAYERS }, { path: DIRECTORIES }),
    forbid('agent-knows-no-store', { path: '^(services|cli/src)/agent/' }, { path: libs('store'), reachable: true }),
    forbid('delivery-knows-no-store', { path: libs('delivery') }, { path: libs('store'), reachable: true }),
    forbid(
      'services-take-ports',
      { path: '^(libs|services)/', pathNot: [TESTS, libs('simulated-member')] },
      { path: '^libs/runtime/src/runtime\\.ts$' },
    ),
    forbid(
      'console-shares-only-types',
      { path: '^console/' },
      { path: '^(libs|services|cli)/', dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '/generated/' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
