-- Reads parts or bodies that were in use at a revision.
--
-- ARGV    "parts" or "bodies", that revision, name, name, ...
-- Result  { "ok", value, value, ... }
--         { "expired" }

if tonumber(ARGV[2]) < floor then
  return { 'expired' }
end

local reply = { 'ok' }
for index = 3, #ARGV do
  reply[index - 1] = redis.call('HGET', prefix .. ARGV[1], ARGV[index])
  if not reply[index - 1] then
    return { 'expired' }
  end
end
return reply
