-- Reads a stretch of a collection in key order, stopping early once the reply is large.
--
-- ARGV    collection, key prefix, the key to start after, most entries, most bytes
-- Result  { "ok", revision, "more" or "end", then for each object: key, revision, spec, status or "" }

local collection, keyPrefix, after, limit, budget = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5])

local from = after == '' and '[' .. keyPrefix or '(' .. after
local keys = redis.call('ZRANGE', prefix .. 'keys:' .. collection, from, '(' .. keyPrefix .. '\255', 'BYLEX', 'LIMIT', 0, limit + 1)

local reply = { 'ok', digits(revision), 'end' }
for index, key in ipairs(keys) do
  if index > limit or budget <= 0 then
    reply[3] = 'more'
    break
  end
  local written, spec, status = partsAt(redis.call('HGET', prefix .. 'data:' .. collection, key))
  budget = budget - #spec - #status
  local at = 4 * index
  reply[at], reply[at + 1], reply[at + 2], reply[at + 3] = key, written, spec, status
end
return reply
