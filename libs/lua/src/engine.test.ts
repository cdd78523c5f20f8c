import { parseJson } from '@flotilla/base/json';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { Engine } from './engine.ts';

let engine;
beforeEach(async () => void (engine = await Engine.load()));

const run = (body, ...input) =>
  engine.run({
    script: `function F(a, b) ${body} end`,
    call: { name: 'F', input, now: Date.UTC(2040, 0, 2, 3, 4, 5) },
  });
const result = (...call) => {
  const outcome = run(...call);
  return outcome.fault ?? outcome.results[0];
};

describe('values', () => {
  test('that are not touched come back identical', () => {
    const json = fc.jsonValue({ maxDepth: 5 }).map((value) => JSON.parse(JSON.stringify(value)));
    fc.assert(
      fc.property(
        json,
        (value) => void expect(result('a.touched = 1; return a', { value })).toEqual({ value, touched: 1 }),
      ),
      { seed: 6, numRuns: 300 },
    );
  });

  test('keep nulls, empties, long integers and odd keys around a change', () => {
    const text =
      '{"n":null,"o":{},"l":[],"holes":[1,null,{}],"__proto__":{"id":9007199254740993,"x":"a\\u0000é"},"gone":1}';
    const { gone, ...rest } = parseJson(text);
    expect(result('a.gone = nil; a.copy = a.__proto__.id; return a', parseJson(text))).toEqual({
      ...rest,
      copy: 9007199254740993n,
    });
  });

  test("take a new empty table's kind from the arguments, or leave it out", () => {
    const body = 'a.list, a.map, a.unknown = {}, {}, {}; return a';
    expect(result(body, { list: [1], map: {} }, { list: [] })).toEqual({ list: [], map: {} });
  });

  test("do not take an emptied list's kind from its items", () => {
    expect(result('table.remove(a.items) table.remove(a.items) return a', { kept: 1, items: [{ a: 1 }, {}] })).toEqual({
      kept: 1,
    });
  });

  test('may share a table', () => {
    expect(result('local t = {1}; return {a = t, b = t}')).toEqual({ a: [1], b: [1] });
  });

  test.each([
    ['local t = {}; t.self = t; return t', 'self is a table that contains itself'],
    ['return {spec = {1, x = 2}}', 'spec has both named fields and numbered items'],
    ['return {[1] = 1, [3] = 3}', 'with no gap'],
    ['return {f = F}', 'f is a function'],
    ['return {n = 0/0}', 'n is NaN'],
    ['local t = {"x"}; for i = 1, 60 do t = {t, t} end; return t', /too large|more than 1 s/],
  ])('refuse %s', (body, message) => {
    expect(result(body)).toMatch(message);
  });
});

test.each([
  ['4 / 2 .. ""', '2'],
  ['tostring(2 ^ 53) .. " " .. tostring(1 / 3)', '9007199254740992 0.3333333333333333'],
  [
    'string.format("%d|%5d|%d|%s|%.1f|%d%%", 8589934592.7, -3.9, -0.5, nil, 0.25, "7")',
    '8589934592|   -3|0|nil|0.2|7%',
  ],
  ['{tonumber(nil) == nil, table.getn({1}), math.pow(2, 3), math.mod(7, 4), unpack({5})}', [true, 1, 8, 3, 5]],
  ['("a,b"):gfind("%a")()', 'a'],
  ['os.date("!%Y-%m-%dT%H:%M:%SZ")', '2040-01-02T03:04:05Z'],
  ['os.time(os.date("*t")) == os.time()', true],
  ['{type(io), type(debug), type(coroutine), type(package), type(os.getenv), type(os.execute)}', Array(6).fill('nil')],
  ['require("kube").resourceAdd("1Gi", nil, "512Mi")', '1536Mi'],
  ['kube.resourceAdd("0", "500m", "1.5")', '2'],
  [
    '{kube.getResourceQuantity("100m"), kube.getResourceQuantity("2Ki"), kube.getResourceQuantity(nil)}',
    [0.1, 2048, 0],
  ],
  [
    'kube.accuratePodRequirements({spec = {containers = {{resources = {limits = {memory = "1G"}}}}}})',
    { resourceRequest: { memory: '1000000000' }, resourceLimits: { memory: '1000000000' } },
  ],
  ['kube.accuratePodRequirements({spec = {}}) == nil and kube.getPodDependencies({}, "a") == nil', true],
  [
    'kube.getPodDependencies({spec = {serviceAccountName = "app"}}, nil)',
    [{ apiVersion: 'v1', kind: 'ServiceAccount', namespace: 'default', name: 'app' }],
  ],
])('%s is %j', (expression, expected) => {
  expect(result(`return ${expression}`)).toEqual(expected);
});

test.each([
  ['\n\nreturn a.b.c', "line 3: attempt to index local 'a' (a nil value)"],
  ['\nreturn = 1', "line 2: unexpected symbol near '='"],
  ['\nerror("mine", 0)', 'line 2: mine'],
  ['\nlocal x = kube.getResourceQuantity(1)', 'line 2: kube.getResourceQuantity: a quantity must be a string or nil'],
  ['local x = kube.getResourceQuantity("-1")', 'line 1: kube.getResourceQuantity: the quantity is negative'],
  ['local x = kube.getPodDependencies({})', 'line 1: kube.getPodDependencies: it takes 2 arguments, not 1'],
  ['local x = ("a"):rep(2)', 'line 1: string.rep is not available to scripts'],
  ['loadstring("x")', 'line 1: loadstring is not available to scripts'],
  ['require("io")', 'line 1: there is no module io'],
  ['\ngoto nowhere', "line 2: no visible label 'nowhere' for <goto>"],
  ['end F = nil function G()', 'the script defines no function F'],
  ['return 1 + F()', 'line 1: stack overflow'],
])('%j fails with its line', (body, message) => {
  expect(run(body).fault).toBe(message);
});

test('no call sees anything of another', () => {
  const body =
    'seen = (seen or 0) + 1; string.mark = (string.mark or 0) + 1; return {seen, string.mark, math.random(1e6)}';
  expect(result(body)).toEqual(result(body));
  expect(result(body).slice(0, 2)).toEqual([1, 1]);
});

test.each([
  ['an endless loop', 'while true do end', 'ran for more than 1 s'],
  ['a loop that catches errors', 'while true do pcall(function() while true do end end) end', 'ran for more than 1 s'],
  [
    'a slow pattern',
    'local s = "a"; for i = 1, 14 do s = s .. s end; return s:find("a*a*a*a*b")',
    'ran for more than 1 s',
  ],
  ['a memory bomb', 'local s = "a"; while true do s = s .. s end', 'more than 64 MiB'],
  [
    'a bomb that is caught',
    'pcall(function() local s = "a"; while true do s = s .. s end end); return 1',
    'more than 64 MiB',
  ],
])('%s is stopped', (_, body, message) => {
  expect(run(body)).toMatchObject({ exhausted: true, fault: expect.stringContaining(message) });
});

test('bytecode is refused', () => {
  expect(engine.run({ script: '\x1bLuaQ' }).fault).toContain('must be text');
});

test.each([
  [
    'continue',
    'for i = 1, 5 do if i == 2 then goto continue end; local s = i; if i == 4 then break end out = out .. s ::continue:: end',
    '13',
  ],
  [
    'out of two loops',
    'for i = 1, 3 do for j = 1, 3 do if j == 2 then goto done end out = out .. i .. j end end ::done:: out = out .. "!"',
    '11!',
  ],
  ['backwards', 'local i = 0 ::top:: i = i + 1 out = out .. i if i < 3 then goto top end out = out .. "!"', '123!'],
  [
    'backwards around a break',
    'for k = 1, 3 do local i = 0 ::top:: i = i + 1 if k == 2 then break end out = out .. i if i < 2 then goto top end end',
    '12',
  ],
  [
    'crossing',
    'for i = 1, 3 do if i == 1 then goto a end if i == 2 then goto b end out = out .. "x" ::a:: out = out .. "a" ::b:: out = out .. "b" end',
    'abbxab',
  ],
  [
    'in and out of a cycle',
    'local i = 0 ::top:: if i == 2 then goto done end i = i + 1 out = out .. i goto top ::done:: out = out .. "!"',
    '12!',
  ],
  [
    'out of repeat',
    'local i = 0 repeat i = i + 1 if i == 9 then goto done end local last = i == 2 until last out = i .. "" ::done::',
    '2',
  ],
  [
    'past a local that follows a break',
    'for i = 1, 3 do if i > 9 then break end local w = i * 10 if i == 2 then goto c end out = out .. "x" ::c:: out = out .. w end',
    'x1020x30',
  ],
  [
    'with a local that until reads',
    'local i = 0 repeat i = i + 1 if i > 9 then break end local d = i == 3 if d then goto c end out = out .. i ::c:: until d',
    '12',
  ],
  [
    'past a local that follows an outer jump',
    'do if out ~= "" then goto e end local w = 1 goto c out = "no" ::c:: out = out .. w end ::e::',
    '1',
  ],
  ['in a nested function', 'local function f() goto a; out = "no" ::a:: return "ok"; end out = f()', 'ok'],
])('goto works: %s', (_, body, expected) => {
  expect(result(`local out = "" ${body} return out`)).toBe(expected);
});
