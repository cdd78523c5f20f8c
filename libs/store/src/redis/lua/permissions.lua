-- A script that is refused a command keeps what it has written, and Redis 7.0 does not say which command it was. So whatever
-- writes asks first. The list is of all that a service needs, also outside scripts.
local function requirePermissions(needsWait)
  local key = KEYS[1]
  local commands = {
    { 'del', key }, { 'hdel', key, '' }, { 'hexists', key, '' }, { 'hget', key, '' }, { 'hgetall', key },
    { 'hincrby', key, '', '' }, { 'hmget', key, '' }, { 'hset', key, '', '' }, { 'hstrlen', key, '' }, { 'info' },
    { 'sadd', key, '' }, { 'time' }, { 'xadd', key, '', '', '' }, { 'xlen', key }, { 'xrange', key, '', '' },
    { 'xread', 'streams', key, '' }, { 'xtrim', key, '', '' }, { 'zadd', key, '', '' }, { 'zrange', key, '', '' },
    { 'zrem', key, '' }, needsWait and { 'wait', '', '' } or nil,
  }
  local lacking = {}
  for _, command in ipairs(commands) do
    -- A server that cannot tell is taken to allow it.
    local isKnown, isAllowed = pcall(redis.acl_check_cmd, unpack(command))
    if isKnown and not isAllowed then
      table.insert(lacking, '+' .. command[1])
    end
  end
  if #lacking > 0 then
    error({ err = 'NOPERM lacks ' .. table.concat(lacking, ' ') })
  end
end
