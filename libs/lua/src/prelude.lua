-- Turns a new Lua state into what Karmada's scripts expect, and runs one.
-- Arguments: the host function, the time, the compiled script, the name of its function, and that function's arguments.
-- Returns true and the function's two results, or false and a message.
local host, now, script, name = ...

local error, getinfo, select, type, unpack, xpcall = error, debug.getinfo, select, type, unpack, xpcall
local date, format, gsub, match, show = os.date, string.format, string.gsub, string.match, tostring
local globals = _G

local function from_host(which)
  return function(...)
    local ok, result = host(which, ...)
    if not ok then error(which .. ': ' .. result, 0) end
    return result
  end
end

local function forbid(library, prefix, names)
  for one in names:gmatch('%w+') do
    library[one] = function() error(prefix .. one .. ' is not available to scripts', 0) end
  end
end

forbid(_G, '', 'collectgarbage dofile getfenv getmetatable load loadfile loadstring module newproxy')
forbid(_G, '', 'rawequal rawget rawset setfenv setmetatable')
forbid(string, 'string.', 'dump gsub rep')
io, debug, coroutine, package, gcinfo = nil
-- The generator's state outlives this Lua state.
math.randomseed(1)

os = {
  time = function(fields) return fields and from_host('os.time')(fields) or now end,
  date = function(pattern, time) return date((gsub(pattern or '%c', '^!?', '!', 1)), time or now) end,
}

kube = {}
for one in ('accuratePodRequirements getPodDependencies getResourceQuantity resourceAdd'):gmatch('%w+') do
  kube[one] = from_host('kube.' .. one)
end
local modules = { kube = kube, math = math, os = os, string = string, table = table }
function require(wanted) return modules[wanted] or error('there is no module ' .. show(wanted), 0) end

local show_number, record = from_host('tostring'), from_host('print')
local function text_of(value) return type(value) == 'number' and value - value == 0 and show_number(value) or show(value) end
tostring = text_of

function print(...)
  local parts = { ... }
  for index = 1, select('#', ...) do parts[index] = text_of(parts[index]) end
  record(unpack(parts))
end

-- Here %d would wrap at 32 bits, and %s would refuse nil.
function string.format(pattern, ...)
  local values, count = { ... }, 0
  pattern = gsub(pattern, '%%([-+ #0]*%d*)(%.?%d*)([%a%%])', function(flags, precision, verb)
    if verb == '%' then return nil end
    count = count + 1
    if verb == 's' or verb == 'v' then
      values[count] = text_of(values[count])
      return '%' .. flags .. precision .. 's'
    end
    local number = (verb == 'd' or verb == 'i') and precision == '' and tonumber(values[count])
    if not number then return nil end
    values[count] = math.modf(number) + 0
    return '%' .. flags .. '.0f'
  end)
  return format(pattern, unpack(values, 1, select('#', ...)))
end

local function with_line(fault)
  local message = gsub(type(fault) == 'table' and 'a table was raised' or show(fault), '^prelude:%d+: ', '')
  if match(message, '^script:%d+:') then return message end
  for level = 2, 50 do
    local frame = getinfo(level, 'Sl')
    if frame and frame.source == '=script' then return 'script:' .. frame.currentline .. ': ' .. message end
  end
  return message
end

local inputs, count = { select(5, ...) }, select('#', ...) - 4
return xpcall(function()
  script()
  if type(globals[name]) ~= 'function' then error('the script defines no function ' .. name, 0) end
  local first, second = globals[name](unpack(inputs, 1, count))
  return first, second
end, with_line)
