-- Runs ahead of every script. It refuses another format, and begins a new epoch when Redis's identity has changed.
--
-- KEYS[1]  the key prefix, with the hash tag that all of these share:
--   meta               hash: format, epoch, revision, floor, log-bytes, replicas
--   data:<collection>  hash: key -> "<revision>:<envelope>"
--   keys:<collection>  sorted set of the keys, for ranges
--   log:<collection>   stream: <revision>-0 -> key, before, after ("" for nothing)
--   commits            stream: <last revision>-0 -> previous revision, collections, bytes
--   leases             hash: name -> "<expiry in ms> <token> <holder id> <holder note>"
-- ARGV     last of all, the newest revision that the caller has heard of
-- FORMAT   is put in front by scripts.ts
--
-- Result when the format is another: { "format", <the stored format> }

local lastSeen = tonumber(table.remove(ARGV))
local prefix = KEYS[1]
local meta, commits, leases = prefix .. 'meta', prefix .. 'commits', prefix .. 'leases'

-- Lua's own conversion rounds to 14 digits.
local function digits(number)
  return string.format('%.0f', number)
end

local function microseconds()
  local time = redis.call('TIME')
  return time[1] * 1000000 + time[2]
end

-- The number that a stored value or a stream id starts with.
local function revisionOf(text)
  return tonumber(string.match(text, '^%d+'))
end

local state = redis.call('HMGET', meta, 'format', 'epoch', 'revision', 'floor', 'log-bytes')
if state[1] and state[1] ~= FORMAT then
  return { 'format', state[1] }
end
-- The log covers every change after `floor`.
local revision, floor, logBytes = tonumber(state[3] or 0), tonumber(state[4] or 0), tonumber(state[5] or 0)

-- Redis takes a new replication id when it restarts or is promoted, which is when writes may have been lost.
local replication = redis.call('INFO', 'replication')
local epoch = string.match(replication, 'master_replid:(%x+)')
if state[2] ~= epoch or lastSeen > revision then
  revision = math.max(revision + 1, lastSeen + 1, microseconds())
  floor = revision
  redis.call('XADD', commits, digits(revision) .. '-0', 'previous', '', 'collections', '', 'bytes', 0)
  redis.call('HSET', meta, 'format', FORMAT, 'epoch', epoch, 'revision', digits(revision), 'floor', digits(floor))
  redis.call('DEL', leases)
end
