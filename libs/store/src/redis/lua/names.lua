-- The keys that prelude.lua describes, and how an object is found among them.
local prefix = KEYS[1]
local meta, commits, leases, parts = prefix .. 'meta', prefix .. 'commits', prefix .. 'leases', prefix .. 'parts'

-- Lua's own conversion rounds to 14 digits.
local function digits(number)
  return string.format('%.0f', number)
end

-- From a value of data:<collection>: the revisions of the object, of its spec and of its status, and its bodies' hashes.
local function pointerIn(text)
  local written, specAge, statusAge, hashes = string.match(text, '^(%d+) (%d+) (%S+) (.*)$')
  return tonumber(written), written - specAge, statusAge ~= '-' and written - statusAge, hashes
end

-- The object's revision, its spec, and its status or "".
local function partsAt(pointer)
  local written, spec, status = pointerIn(pointer)
  local found = redis.call('HMGET', parts, digits(spec), status and digits(status) .. 's' or '')
  return digits(written), found[1], found[2] or ''
end

local function addKey(collection, key)
  redis.call('ZADD', prefix .. 'keys:' .. collection, 0, key)
  redis.call('SADD', prefix .. 'collections', collection)
end
