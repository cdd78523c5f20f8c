-- Renews or takes the leases named, gives up the holder's others, and drops those that have run out.
--
-- ARGV    holder id, holder note, time to live in ms, name, name, ...
-- Result  { "ok", then for each live lease: name, token, holder id, holder note }

local holder, now = ARGV[1], microseconds()
local expiry = digits(now / 1000 + ARGV[3])

local wanted = {}
for index = 4, #ARGV do
  wanted[ARGV[index]] = true
end

local live, stored = {}, redis.call('HGETALL', leases)
for index = 1, #stored, 2 do
  local name = stored[index]
  local expiresAt, token, id, note = string.match(stored[index + 1], '^(%d+) (%S+) (%S+) (.*)$')
  if tonumber(expiresAt) <= now / 1000 or (id == holder and not wanted[name]) then
    redis.call('HDEL', leases, name)
  else
    live[name] = { token, id, note }
  end
end

for name in pairs(wanted) do
  live[name] = live[name] or { digits(now) .. '-' .. holder, holder }
  if live[name][2] == holder then
    live[name][3] = ARGV[2]
    redis.call('HSET', leases, name, expiry .. ' ' .. table.concat(live[name], ' '))
  end
end

local reply = { 'ok' }
for name, lease in pairs(live) do
  for _, item in ipairs({ name, unpack(lease) }) do
    table.insert(reply, item)
  end
end
return reply
