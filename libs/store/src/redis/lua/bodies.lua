-- Large values are stored once, and counted.
local bodies, bodyUsers = prefix .. 'bodies', prefix .. 'body-users'

-- Reads "how many, hash, JSON, hash, JSON, ..." from ARGV. It returns them by hash, and where the next argument is.
local function bodiesFrom(at)
  local sent, last = {}, at + 2 * ARGV[at]
  for index = at + 1, last, 2 do
    sent[ARGV[index]] = ARGV[index + 1]
  end
  return sent, last + 1
end

-- Returns how many bytes that has added.
local function useBodies(hashes, sent)
  local added = 0
  for hash in string.gmatch(hashes, '%S+') do
    local users = tonumber(redis.call('HGET', bodyUsers, hash))
    if not users then
      redis.call('HSET', bodies, hash, sent[hash])
      added = added + #sent[hash]
    end
    redis.call('HSET', bodyUsers, hash, math.max(users or 0, 0) + 1)
  end
  return added
end
