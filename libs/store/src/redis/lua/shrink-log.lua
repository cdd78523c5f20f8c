-- The log holds on to what has been replaced or deleted. When memory runs low it gives that up, so that deleting makes room.
--
-- Result  { "ok", the bytes that count against maxmemory, maxmemory or 0 }

-- Of maxmemory. The first is below the level at which users are warned, and the second lets followers keep up.
local TARGET_USE, MIN_LOG = 0.75, 0.02
local MIN_LOG_BYTES = 256 * 1024

local memory = redis.call('INFO', 'memory')
local limit = tonumber(fieldOf(memory, 'maxmemory')) or 0
local used = (tonumber(fieldOf(memory, 'used_memory')) or 0) - (tonumber(fieldOf(memory, 'mem_not_counted_for_evict')) or 0)
local allowed = math.max(logBytes - (used - limit * TARGET_USE), limit * MIN_LOG, MIN_LOG_BYTES)

if limit > 0 and logBytes > allowed then
  requirePermissions()
  trimLog(math.huge, allowed)
  -- The newest commit cannot leave until there is a newer one.
  if logBytes > allowed then
    revision = revision + 1
    logEmptyCommit(digits(revision - 1))
    trimLog(math.huge, allowed)
  end
  redis.call('HSET', meta, 'revision', digits(revision), 'floor', digits(floor), 'log-bytes', digits(logBytes))
end
return { 'ok', digits(used), digits(limit) }
