-- Reads the commits after a revision, with their writes to some collections.
--
-- ARGV    the revision to start after, most commits, most bytes written, collection, collection, ...
-- Result  { "ok", the revision read up to, then for each commit that may have such a write: previous revision, its lines }
--         { "expired" }

local after, budget = tonumber(ARGV[1]), tonumber(ARGV[3])
if after < floor or after > revision then
  return { 'expired' }
end

local wanted = {}
for index = 4, #ARGV do
  wanted[ARGV[index]] = true
end

local function isWanted(changes)
  for collection in string.gmatch(changes, '(%S+)[^\n]*') do
    if wanted[collection] then
      return true
    end
  end
end

local reply = { 'ok', digits(after) }
for _, commit in ipairs(redis.call('XRANGE', commits, '(' .. digits(after) .. '-0', '+', 'COUNT', ARGV[2])) do
  local fields = commit[2]
  reply[2] = digits(revisionOf(commit[1]))
  if isWanted(fields[10]) then
    reply[#reply + 1], reply[#reply + 2] = fields[2], fields[10]
    budget = budget - fields[6]
  end
  if budget <= 0 then
    break
  end
end
return reply
