-- Reads the changes to some collections after a revision. All are read up to the end of one and the same commit.
--
-- ARGV    the revision to start after, most commits, most bytes, collection, collection, ...
-- Result  { "ok", the revision read up to, then for each change: collection, revision, key, before, after }
--         { "expired" }

local after, budget = tonumber(ARGV[1]), tonumber(ARGV[3])
if after < floor or after > revision then
  return { 'expired' }
end

local from, upTo, touched = '(' .. digits(after) .. '-0', after, {}
for _, commit in ipairs(redis.call('XRANGE', commits, from, '+', 'COUNT', ARGV[2])) do
  upTo = revisionOf(commit[1])
  for collection in string.gmatch(commit[2][4], '%S+') do
    touched[collection] = true
  end
  budget = budget - commit[2][6]
  if budget <= 0 then
    break
  end
end

local reply = { 'ok', digits(upTo) }
for index = 4, #ARGV do
  local collection = ARGV[index]
  if touched[collection] then
    for _, change in ipairs(redis.call('XRANGE', prefix .. 'log:' .. collection, from, digits(upTo) .. '-0')) do
      local fields = change[2]
      for _, item in ipairs({ collection, digits(revisionOf(change[1])), fields[2], fields[4], fields[6] }) do
        table.insert(reply, item)
      end
    end
  end
end
return reply
