-- Writes several values, and their log entries, as one transaction.
--
-- ARGV    lease name or "", lease token, commits to retain, bytes to retain, replicas needed,
--         then for each step: "put", "delete" or "check", collection, key, expected revision, envelope or ""
-- Result  { "ok", the revision of the last write }
--         { "conflict", the index of the step, from 0 }
--         { "fenced" }
--         { "unreplicated", how many replicas are online }

local FIRST_STEP, STEP_LENGTH = 6, 5

-- A script that fails keeps what it has written, so every check comes first.
if ARGV[1] ~= '' then
  local expiry, token = string.match(redis.call('HGET', leases, ARGV[1]) or '', '^(%d+) (%S+)')
  if token ~= ARGV[2] or tonumber(expiry) <= microseconds() / 1000 then
    return { 'fenced' }
  end
end

local needed = tonumber(ARGV[5])
local online = needed > 0 and #onlineReplicas(replication) or 0
if online < needed then
  return { 'unreplicated', digits(online) }
end

-- WAIT covers what this connection has written, and an answer that writes nothing must be as safe as one that does.
if needed > 0 then
  redis.call('HSET', meta, 'format', FORMAT)
end

local writes = {}
for at = FIRST_STEP, #ARGV, STEP_LENGTH do
  local action, collection, key, expected, envelope = unpack(ARGV, at, at + STEP_LENGTH - 1)
  local before = redis.call('HGET', prefix .. 'data:' .. collection, key)
  if (before and revisionOf(before) or 0) ~= tonumber(expected) then
    return { 'conflict', digits((at - FIRST_STEP) / STEP_LENGTH) }
  end
  if action ~= 'check' then
    table.insert(writes, { action = action, collection = collection, key = key, before = before or '', envelope = envelope })
  end
end
if #writes == 0 then
  return { 'ok', digits(revision) }
end

local previous, bytes, seen, collections = revision, 0, {}, {}
for _, write in ipairs(writes) do
  revision = revision + 1
  local collection, key = write.collection, write.key
  local after = write.action == 'put' and digits(revision) .. ':' .. write.envelope or ''
  redis.call('XADD', prefix .. 'log:' .. collection, digits(revision) .. '-0', 'key', key, 'before', write.before, 'after', after)
  if after == '' then
    redis.call('HDEL', prefix .. 'data:' .. collection, key)
    redis.call('ZREM', prefix .. 'keys:' .. collection, key)
  elseif redis.call('HSET', prefix .. 'data:' .. collection, key, after) == 1 then
    redis.call('ZADD', prefix .. 'keys:' .. collection, 0, key)
  end
  bytes = bytes + #write.before + #after
  if not seen[collection] then
    seen[collection] = true
    table.insert(collections, collection)
  end
end
redis.call('XADD', commits, digits(revision) .. '-0', 'previous', digits(previous), 'collections', table.concat(collections, ' '), 'bytes', bytes)
logBytes = logBytes + bytes

-- The newest commit always stays, because it is what wakes the followers.
local length = redis.call('XLEN', commits)
while length > 1 and (length > tonumber(ARGV[3]) or logBytes > tonumber(ARGV[4])) do
  local oldest = redis.call('XRANGE', commits, '-', '+', 'COUNT', 1)[1]
  local keepFrom = digits(revisionOf(oldest[1]) + 1)
  for collection in string.gmatch(oldest[2][4], '%S+') do
    redis.call('XTRIM', prefix .. 'log:' .. collection, 'MINID', keepFrom)
  end
  redis.call('XTRIM', commits, 'MINID', keepFrom)
  length, logBytes, floor = length - 1, logBytes - oldest[2][6], math.max(floor, revisionOf(oldest[1]))
end

redis.call('HSET', meta, 'revision', digits(revision), 'floor', digits(floor), 'log-bytes', digits(logBytes))
return { 'ok', digits(revision) }
