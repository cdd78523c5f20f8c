-- One step of a restore. From the first to the last the format is "restoring", so that no service reads half a store.
--
-- KEYS[1]  the key prefix
-- ARGV     "begin", token, the revision at which the store was found empty
--          "clear", token, key to delete, key to delete, ...
--          "load", token, then as in load.lua
--          "finish", token, format, the backup's revision
-- Result   "ok", or "overtaken" if something else has written in the meantime

local step, token = ARGV[1], ARGV[2]
local format, restorer, revision = unpack(redis.call('HMGET', meta, 'format', 'restorer', 'revision'))

if step == 'begin' then
  if format ~= 'restoring' and revision ~= ARGV[3] then
    return 'overtaken'
  end
  redis.call('HSET', meta, 'format', 'restoring', 'restorer', token)
elseif restorer ~= token then
  return 'overtaken'
elseif step == 'clear' then
  for index = 3, #ARGV do
    if ARGV[index] ~= meta then
      redis.call('UNLINK', ARGV[index])
    end
  end
elseif step == 'load' then
  load(3, function() return true end)
else
  -- With no epoch, the next script begins one, beyond every revision of the backup and of this store.
  redis.call('DEL', meta)
  redis.call('HSET', meta, 'format', ARGV[3], 'revision', tonumber(revision) > tonumber(ARGV[4]) and revision or ARGV[4])
end
return 'ok'
