-- Reads one value, or with no arguments only the revision.
--
-- ARGV    collection, key
-- Result  { "ok", revision, the stored value or "" }

return { 'ok', digits(revision), ARGV[1] and redis.call('HGET', prefix .. 'data:' .. ARGV[1], ARGV[2]) or '' }
