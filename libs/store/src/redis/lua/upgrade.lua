-- One step of the upgrade from format 1. Any step can be run again, also by several processes at once.
--
-- KEYS[1]  the key prefix
-- ARGV     "begin"
--          "convert", then as in load.lua
--          "finish", the keys of the old logs

local step = ARGV[1]
local format, upgrading = unpack(redis.call('HMGET', meta, 'format', 'upgrading'))

if step == 'begin' and format == '1' then
  -- From here on the old release refuses the store, and this one waits for the last step.
  redis.call('HSET', meta, 'format', '2', 'upgrading', 'from 1')
elseif step == 'convert' and upgrading then
  load(2, function(data, key, written)
    return string.sub(redis.call('HGET', data, key) or '', 1, #written + 1) == written .. ':'
  end)
elseif step == 'finish' and upgrading then
  for index = 2, #ARGV do
    redis.call('UNLINK', ARGV[index])
  end
  redis.call('UNLINK', commits)
  -- With no epoch, the next script begins one.
  redis.call('HDEL', meta, 'upgrading', 'epoch', 'log-bytes')
end
return 'ok'
