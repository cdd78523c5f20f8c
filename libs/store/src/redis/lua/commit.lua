-- Runs several transactions, each whole or not at all, and logs their writes as one commit.
--
-- ARGV    commits to retain, bytes to retain, replicas needed, bodies,
--         then for each transaction: lease name or "", lease token, how many steps,
--         and for each step: "put", "delete", "check" or "checkSpec", collection, key, expected revision, "b" if bulk or "u",
--         spec or "" to keep it, status or "" to keep it or "-" for none, hashes of the spec's bodies
-- Result  { "ok", then for each transaction one of these pairs }
--             "committed", the revision of its last write
--             "conflict", the index of the step, from 0
--             "fenced", ""
--             "lacking", the hash of a body that is neither stored nor sent
--         { "unreplicated", how many replicas are online }

local STEP_LENGTH = 8

local needed = tonumber(ARGV[3])
requirePermissions(needed > 0)
local online = needed > 0 and #onlineReplicas(replication) or 0
if online < needed then
  return { 'unreplicated', digits(online) }
end

-- WAIT covers what this connection has written, and an answer that writes nothing must be as safe as one that does.
if needed > 0 then
  redis.call('HSET', meta, 'format', FORMAT)
end

local sent, at = bodiesFrom(4)
local previous, now, lines, unused, kept, written = revision, microseconds() / 1000, {}, {}, 0, 0

local function holds(lease, token)
  local expiry, held = string.match(redis.call('HGET', leases, lease) or '', '^(%d+)%S* (%S+)')
  return held == token and tonumber(expiry) > now
end

local function age(of)
  return of and digits(revision - of) or '-'
end

local function releaseBodies(hashes)
  for hash in string.gmatch(hashes, '%S+') do
    if redis.call('HINCRBY', bodyUsers, hash, -1) == 0 then
      redis.call('HSET', bodyUsers, hash, '-' .. digits(previous + 1))
      kept = kept + redis.call('HSTRLEN', bodies, hash)
      table.insert(unused, hash)
    end
  end
end

-- Gives the revision that names the part from now on, if there is one. `text` is nil or "-" for none.
local function replacePart(old, suffix, text)
  if text == '' then
    return old
  end
  kept = kept + (old and redis.call('HSTRLEN', parts, digits(old) .. suffix) or 0)
  if text and text ~= '-' then
    redis.call('HSET', parts, digits(revision) .. suffix, text)
    written = written + #text
    return revision
  end
end

local function write(step, oldSpec, oldStatus, oldHashes)
  local action, collection, key, _, lane, specText, statusText, hashes = unpack(ARGV, step, step + STEP_LENGTH - 1)
  local isPut = action == 'put'
  revision = revision + 1
  local spec = replacePart(oldSpec, '', isPut and specText or nil)
  local status = replacePart(oldStatus, 's', isPut and statusText or nil)
  if spec == oldSpec then
    hashes = oldHashes
  else
    written = written + useBodies(hashes, sent)
    releaseBodies(oldHashes or '')
  end

  local data, ages = prefix .. 'data:' .. collection, age(spec) .. ' ' .. age(status) .. ' '
  if not isPut then
    redis.call('HDEL', data, key)
    redis.call('ZREM', prefix .. 'keys:' .. collection, key)
  elseif redis.call('HSET', data, key, digits(revision) .. ' ' .. ages .. (hashes or '')) == 1 then
    addKey(collection, key)
  end
  table.insert(lines, collection .. ' ' .. lane .. ' ' .. age(oldSpec) .. ' ' .. age(oldStatus) .. ' ' .. ages .. cjson.encode(key))
end

-- A script that fails keeps what it has written, so every check comes first.
local function transact(lease, token, first, last)
  if lease ~= '' and not holds(lease, token) then
    return 'fenced', ''
  end
  local writes = {}
  for step = first, last, STEP_LENGTH do
    local action, expected = ARGV[step], tonumber(ARGV[step + 3])
    local pointer = redis.call('HGET', prefix .. 'data:' .. ARGV[step + 1], ARGV[step + 2])
    local current, spec, status, hashes = 0
    if pointer then
      current, spec, status, hashes = pointerIn(pointer)
    end
    if current ~= expected and not (action == 'checkSpec' and pointer and spec <= expected and expected < current) then
      return 'conflict', digits((step - first) / STEP_LENGTH)
    end
    for hash in string.gmatch(ARGV[step + 7], '%S+') do
      if not sent[hash] and redis.call('HEXISTS', bodies, hash) == 0 then
        return 'lacking', hash
      end
    end
    if action == 'put' or action == 'delete' then
      table.insert(writes, { step, spec or false, status or false, hashes })
    end
  end
  for _, one in ipairs(writes) do
    write(unpack(one, 1, 4))
  end
  return 'committed', digits(revision)
end

local reply = { 'ok' }
while at <= #ARGV do
  local last = at + 2 + ARGV[at + 2] * STEP_LENGTH
  reply[#reply + 1], reply[#reply + 2] = transact(ARGV[at], ARGV[at + 1], at + 3, last)
  at = last + 1
end
if revision == previous then
  return reply
end

local changes = table.concat(lines, '\n')
kept = kept + #changes
redis.call('XADD', commits, digits(revision) .. '-0', 'previous', digits(previous), 'kept', kept, 'written', written,
  'unused', table.concat(unused, ' '), 'changes', changes)
logBytes = logBytes + kept
trimLog(tonumber(ARGV[1]), tonumber(ARGV[2]))
redis.call('HSET', meta, 'revision', digits(revision), 'floor', digits(floor), 'log-bytes', digits(logBytes))
return reply
