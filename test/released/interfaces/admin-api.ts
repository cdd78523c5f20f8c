// The admin routes, with their parameters and fields. The OpenAPI document is made from the schemas that they enforce.
/** They are not in the document. */
const OTHER_ROUTES = ['/admin/v1/openapi.json', '/admin/v1/state', '/healthz', '/livez', '/readyz', '/metrics'];
const KEYWORDS = ['type', 'default', 'minimum', 'maximum', 'minLength', 'maxLength', 'pattern'];

function* describeSchema(at, schema) {
  for (const keyword of KEYWORDS) if (keyword in schema) yield `${at} ${keyword} ${schema[keyword]}`;
  for (const value of schema.enum ?? []) yield `${at} may be ${value}`;
  for (const name of schema.required ?? []) yield `${at}.${name} is always there`;
  for (const [name, field] of Object.entries(schema.properties ?? {})) yield* describeSchema(`${at}.${name}`, field);
  if (schema.items) yield* describeSchema(`${at}[]`, schema.items);
  if (typeof schema.additionalProperties === 'object') yield* describeSchema(`${at}.*`, schema.additionalProperties);
}

function* describeOperation(route, { parameters = [], responses }) {
  yield route;
  for (const { name, required, schema } of parameters) {
    yield* describeSchema(`${route} ?${name}`, schema);
    if (required) yield `${route} requires ?${name}`;
  }
  for (const [code, { content }] of Object.entries(responses)) {
    yield* describeSchema(`${route} ${code === 'default' ? 'error' : code} body`, content['application/json'].schema);
  }
}

/** An older `flotilla plan` reads it. It has no schema, so this goes by its header and its first line. */
async function describeState(control) {
  const { text } = await control.raw('GET', '/admin/v1/state');
  const [header, line] = text.split('\n', 2).map((one) => JSON.parse(one));
  const typeOf = (value) => (Array.isArray(value) ? 'array' : typeof value);
  return Object.entries({ header, 'header.exclusions': header.exclusions, line }).flatMap(([at, fields]) =>
    Object.entries(fields ?? {}).map(([name, value]) => `GET /admin/v1/state ${at}.${name} type ${typeOf(value)}`),
  );
}

export async function describeAdminApi({ control }) {
  const { paths } = await control.call('GET', '/admin/v1/openapi.json');
  const documented = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, one]) => [
      ...describeOperation(`${method.toUpperCase()} ${path}`, one),
    ]),
  );
  const others = OTHER_ROUTES.map(async (path) => `GET ${path} answers ${(await control.raw('GET', path)).code}`);
  return [...documented, ...(await Promise.all(others)), ...(await describeState(control))];
}
