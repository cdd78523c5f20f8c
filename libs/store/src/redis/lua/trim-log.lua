-- Takes the oldest commits out of the log, with the parts and the bodies that only they still needed.
local function trimLog(mostCommits, mostBytes)
  -- The newest commit always stays, because it is what wakes the followers.
  local length = redis.call('XLEN', commits)
  while length > 1 and (length > mostCommits or logBytes > mostBytes) do
    local id, fields = unpack(redis.call('XRANGE', commits, '-', '+', 'COUNT', 1)[1])
    local previous, kept, unused, changes = tonumber(fields[2]) or 0, fields[4], fields[8], fields[10]
    local written = previous
    for oldSpec, oldStatus, spec, status in string.gmatch(changes, '%S+ %a (%S+) (%S+) (%S+) (%S+) [^\n]*') do
      written = written + 1
      if oldSpec ~= '-' and oldSpec ~= spec then
        redis.call('HDEL', parts, digits(written - oldSpec))
      end
      if oldStatus ~= '-' and oldStatus ~= status then
        redis.call('HDEL', parts, digits(written - oldStatus) .. 's')
      end
    end
    for hash in string.gmatch(unused, '%S+') do
      if redis.call('HGET', bodyUsers, hash) == '-' .. digits(previous + 1) then
        redis.call('HDEL', bodyUsers, hash)
        redis.call('HDEL', bodies, hash)
      end
    end
    redis.call('XTRIM', commits, 'MINID', digits(revisionOf(id) + 1))
    length, logBytes, floor = length - 1, logBytes - kept, math.max(floor, revisionOf(id))
  end
end
