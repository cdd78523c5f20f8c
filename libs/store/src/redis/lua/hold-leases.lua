-- Renews or takes the leases named, gives up the holder's others, and forgets those that ran out long ago.
--
-- ARGV    holder id, holder note, time to live in ms, time to remember in ms, the digest of the terms last seen, name, name, ...
-- Result  { "ok", the digest of the terms, the terms unless they are as last seen, then for each holder: id, note }
--         The terms are a line for each live lease: "<name> <token> <holder id> <the token that it resumes, if any>".

local holder, now = ARGV[1], microseconds()

local function save(name, ttl, lease)
  redis.call('HSET', leases, name, digits(now / 1000 + ttl) .. '/' .. ttl .. ' ' .. table.concat(lease, ' '))
end

local wanted = {}
for index = 6, #ARGV do
  wanted[ARGV[index]] = true
end

local live, lapsed, stored, hasReleased = {}, {}, redis.call('HGETALL', leases), false
for index = 1, #stored, 2 do
  local name = stored[index]
  local expiresAt, ttl, token, id, note = string.match(stored[index + 1], '^(%d+)/?(%d*) (%S+) (%S+) (.*)$')
  if expiresAt + ARGV[4] <= now / 1000 or (id == holder and not wanted[name]) then
    redis.call('HDEL', leases, name)
    hasReleased = hasReleased or id == holder
  elseif tonumber(expiresAt) > now / 1000 then
    live[name] = { token, id, note }
    -- Redis's clock has been set back, and a holder that has died would keep its lease for that much longer.
    if ttl ~= '' and expiresAt - ttl > now / 1000 then
      save(name, ttl, live[name])
    end
  elseif id == holder then
    lapsed[name] = token
  end
end
if hasReleased then
  redis.call('XADD', prefix .. 'releases', 'MAXLEN', 1, '*', 'holder', holder)
end

for name in pairs(wanted) do
  live[name] = live[name] or { digits(now) .. '-' .. holder, holder }
  if live[name][2] == holder then
    live[name][3] = ARGV[2]
    save(name, ARGV[3], live[name])
  end
end

local rows, notes = {}, {}
for name, lease in pairs(live) do
  table.insert(rows, table.concat({ name, lease[1], lease[2], lapsed[name] or '' }, ' '))
  notes[lease[2]] = lease[3]
end
table.sort(rows)
local terms = table.concat(rows, '\n')
local digest = redis.sha1hex(terms)
local reply = { 'ok', digest, digest == ARGV[5] and '' or terms }
for id, note in pairs(notes) do
  reply[#reply + 1], reply[#reply + 2] = id, note
end
return reply
