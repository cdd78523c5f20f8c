-- Stores whole objects under the revisions that they already have, and logs nothing.
--
-- ARGV    from `at`: bodies, then for each object: collection, key, revision, spec, status or "-", hashes of its bodies
local function load(at, isDue)
  local sent, first = bodiesFrom(at)
  for index = first, #ARGV, 6 do
    local collection, key, written, spec, status, hashes = unpack(ARGV, index, index + 5)
    if isDue(prefix .. 'data:' .. collection, key, written) then
      useBodies(hashes, sent)
      redis.call('HSET', parts, written, spec)
      if status ~= '-' then
        redis.call('HSET', parts, written .. 's', status)
      end
      redis.call('HSET', prefix .. 'data:' .. collection, key, written .. (status == '-' and ' 0 - ' or ' 0 0 ') .. hashes)
      addKey(collection, key)
    end
  end
end
