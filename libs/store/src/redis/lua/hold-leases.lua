-- Renews or takes the leases named, gives up the holder's others, and forgets those that ran out long ago.
--
-- ARGV    holder id, holder note, time to live in ms, time to remember in ms, name, name, ...
-- Result  { "ok", then for each live lease: name, token, holder id, holder note, the token that it resumes or "" }

local holder, now = ARGV[1], microseconds()
local expiry = digits(now / 1000 + ARGV[3])

local wanted = {}
for index = 5, #ARGV do
  wanted[ARGV[index]] = true
end

local live, lapsed, stored = {}, {}, redis.call('HGETALL', leases)
for index = 1, #stored, 2 do
  local name = stored[index]
  local expiresAt, token, id, note = string.match(stored[index + 1], '^(%d+) (%S+) (%S+) (.*)$')
  if expiresAt + ARGV[4] <= now / 1000 or (id == holder and not wanted[name]) then
    redis.call('HDEL', leases, name)
  elseif tonumber(expiresAt) > now / 1000 then
    live[name] = { token, id, note }
  elseif id == holder then
    lapsed[name] = token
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
  for _, item in ipairs({ name, lease[1], lease[2], lease[3], lapsed[name] or '' }) do
    table.insert(reply, item)
  end
end
return reply
