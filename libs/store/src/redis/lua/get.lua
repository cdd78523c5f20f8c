-- Reads one object, or with no arguments only the revision.
--
-- ARGV    collection, key
-- Result  { "ok", revision, and if there is such an object: its revision, its spec, its status or "" }

local pointer = ARGV[1] and redis.call('HGET', prefix .. 'data:' .. ARGV[1], ARGV[2])
return pointer and { 'ok', digits(revision), partsAt(pointer) } or { 'ok', digits(revision) }
