-- Runs ahead of every script. It refuses another format, and begins a new epoch when writes may have been lost.
--
-- KEYS[1]  the key prefix, with the hash tag that all of these share:
--   meta               hash: format, epoch, server, revision, floor, log-bytes, replicas, and upgrading while that lasts
--   collections        set of every collection that has had an object
--   data:<collection>  hash: key -> "<revision> <age of its spec> <age of its status, or -> <hashes of its bodies>"
--   keys:<collection>  sorted set of the keys, for ranges
--   parts              hash: "<revision>" -> the spec that was written then; "<revision>s" -> the status
--   bodies             hash: hash -> the JSON of a large value, which specs share
--   body-users         hash: hash -> how many current specs have it, or minus the first revision of the commit that took the last
--   commits            stream: <last revision>-0 -> previous revision, bytes kept, bytes written, unused bodies, and a
--                      line for each write: "<collection> <b if bulk, or u> <ages of spec and status before> <and after> <key as JSON>"
--   leases             hash: name -> "<expiry in ms>/<time to live, which format 1 lacks> <token> <holder id> <holder note>"
--   releases           stream of one entry, which is replaced when a holder gives a lease up. It wakes the other holders.
--
-- A spec is all of an object but its status. An age is the distance back to the revision that names a part. Parts never
-- change, and one that has been replaced is deleted when the commit that replaced it leaves the log.
--
-- ARGV     last of all, the newest revision that the caller has heard of
-- FORMAT   and names.lua and permissions.lua are put in front by scripts.ts
--
-- Result when the format is another: { "format", <the stored format> }

local EPOCH_LEAP = 1000000

local lastSeen = tonumber(table.remove(ARGV))

local function microseconds()
  local time = redis.call('TIME')
  return time[1] * 1000000 + time[2]
end

-- The number that a stored value or a stream id starts with.
local function revisionOf(text)
  return tonumber(string.match(text, '^%d+'))
end

local function fieldOf(info, name)
  return string.match(info, '\n' .. name .. ':(%S+)')
end

local state = redis.call('HMGET', meta, 'format', 'epoch', 'revision', 'floor', 'log-bytes', 'upgrading', 'server')
if state[6] or (state[1] and state[1] ~= FORMAT) then
  return { 'format', state[6] and 'upgrading' or state[1] }
end
-- The log covers every change after `floor`.
local revision, floor, logBytes = tonumber(state[3] or 0), tonumber(state[4] or 0), tonumber(state[5] or 0)

-- With no previous revision, it begins an epoch.
local function logEmptyCommit(previous)
  redis.call('XADD', commits, digits(revision) .. '-0', 'previous', previous, 'kept', 0, 'written', 0, 'unused', '', 'changes', '')
end

-- A full Redis lets a script with no flags go on writing if its first write is a deletion.
local function setMeta(field, value)
  redis.call('HDEL', meta, field)
  redis.call('HSET', meta, field, value)
end

-- Writes may have been lost if Redis has restarted, has been promoted, or has taken another server's data. Each of those
-- changes its replication id, but so do the first sync that it serves, as for `redis-cli --rdb`, and the expiry of its backlog.
local replication = redis.call('INFO', 'replication')
local epoch = fieldOf(replication, 'master_replid')
-- Only a promotion or a restart leaves a second id.
local hasSecondId = not string.match(fieldOf(replication, 'master_replid2') or '', '^0+$')

if state[2] ~= epoch or lastSeen > revision then
  requirePermissions()
  -- This stays the same only while it is the same process, and has received nothing from a primary.
  local info = redis.call('INFO', 'server', 'stats')
  local run, received = fieldOf(info, 'run_id'), fieldOf(info, 'total_net_repl_input_bytes')
  local server = run and received and run .. ' ' .. received
  if state[2] and server and server == state[7] and not hasSecondId and lastSeen <= revision then
    setMeta('epoch', epoch)
  else
    -- First, for the same reason as in setMeta.
    redis.call('DEL', leases)
    -- The clock may be behind the one that began the last epoch, so the leap alone must pass every revision that was lost.
    revision = math.max(math.max(revision, lastSeen) + EPOCH_LEAP, microseconds())
    floor = revision
    logEmptyCommit('')
    redis.call('HSET', meta, 'format', FORMAT, 'epoch', epoch, 'server', server or '', 'revision', digits(revision),
      'floor', digits(floor))
  end
end
