-- Counts the replicas that could be promoted: those that are online, and those that have only just gone. One that has
-- gone may be the new primary already, while the others still follow this one and confirm writes that it will never have.
--
-- The record is meta's "replicas": "<replication id> <address>=<when it was first missed in ms, or 0> ...".
--
-- ARGV    how long one that has gone still counts, in ms
-- Result  { "ok", how many }

local now, stored = microseconds() / 1000, redis.call('HGET', meta, 'replicas') or ''

-- A replica that is promoted inherits a record that names itself.
local isInherited = string.match(stored, '^%x+') ~= epoch and hasSecondId

local missedAt = {}
for address, since in string.gmatch(isInherited and '' or stored, '(%S+)=(%d+)') do
  -- Redis's clock may have been set back since.
  since = since == '0' and now or math.min(since, now)
  missedAt[address] = now - since < tonumber(ARGV[1]) and since or nil
end
for _, address in ipairs(onlineReplicas(replication)) do
  missedAt[address] = 0
end

local replicas = {}
for address, since in pairs(missedAt) do
  table.insert(replicas, address .. '=' .. digits(since))
end
table.sort(replicas)
local record = epoch .. ' ' .. table.concat(replicas, ' ')
if record ~= stored then
  setMeta('replicas', record)
end
return { 'ok', digits(#replicas) }
