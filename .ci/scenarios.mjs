// The acceptance scenarios that CI runs: each file whole, less those that need what docs/karmada.md lists as missing.
const LEFT_OUT = {
  core: [],
  api: [/server-side apply/],
  placement: [],
  propagation: [],
  interpreter: [],
};

const scenarios = {};
for (const [file, leftOut] of Object.entries(LEFT_OUT)) {
  const { default: all } = await import(`../../shared/acceptance/scenarios/${file}.mjs`);
  for (const [name, scenario] of Object.entries(all)) {
    if (!leftOut.some((pattern) => pattern.test(name))) scenarios[name] = scenario;
  }
}
export default scenarios;
