-- The addresses of the replicas that are in touch, from the text of INFO replication.
local function onlineReplicas(info)
  -- In seconds. A replica reports every second, and Redis calls one that hangs online for a minute.
  local MAX_LAG_SECONDS = 2

  local addresses = {}
  -- Redis takes the lag from two clocks, so it is -1 now and then for a replica that has just reported.
  for host, port, lag in string.gmatch(info, 'ip=([^,]+),port=(%d+),state=online,[^\n]-,lag=(%-?%d+)') do
    if tonumber(lag) <= MAX_LAG_SECONDS then
      table.insert(addresses, host .. ':' .. port)
    end
  end
  return addresses
end
