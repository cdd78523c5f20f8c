const jsonAt = async (api, path) => {
  const { code, text } = await api.raw('GET', path);
  if (code !== 200) throw new Error(`GET ${path} answered ${code}: ${text}`);
  return JSON.parse(text);
};

/** Each resource and subresource that an API serves, in each version. */
export async function resourcesOf(api) {
  const { groups } = await jsonAt(api, '/apis');
  const apiVersions = ['v1', ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];
  const served = apiVersions.map(async (apiVersion) => {
    const prefix = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { resources } = await jsonAt(api, prefix);
    return resources.map((resource) => ({ ...resource, apiVersion, path: `${prefix}/${resource.name}` }));
  });
  return (await Promise.all(served)).flat();
}

export const idOf = ({ apiVersion, kind, metadata: { namespace, name } }) =>
  `${apiVersion} ${kind} ${namespace ? `${namespace}/` : ''}${name}`;

export const byId = (objects) => Object.fromEntries(objects.map((object) => [idOf(object), object]));

/** Every object that an API stores. Metrics can be listed too, but not watched. */
export async function everythingIn(api) {
  const listable = (await resourcesOf(api)).filter(({ verbs }) => verbs.includes('watch'));
  const lists = listable.map(async ({ apiVersion, kind, path }) =>
    (await jsonAt(api, path)).items.map((item) => ({ apiVersion, kind, ...item })),
  );
  return (await Promise.all(lists)).flat();
}
