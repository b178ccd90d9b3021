-- A record written as JSON, and read back a character at a time.
local function encode(value, out)
  local kind = type(value)
  if kind == "string" then
    out[#out + 1] = '"' .. value:gsub('[%c"\\]', "\\%0") .. '"'
  elseif kind ~= "table" then
    out[#out + 1] = tostring(value)
  elseif #value > 0 then
    for i, item in ipairs(value) do
      out[#out + 1] = i == 1 and "[" or ","
      encode(item, out)
    end
    out[#out + 1] = "]"
  else
    local before = "{"
    for key, item in pairs(value) do
      out[#out + 1] = string.format("%s%q:", before, key)
      encode(item, out)
      before = ","
    end
    out[#out + 1] = "}"
  end
  return out
end

local function decode(text, at)
  local first = text:sub(at, at)
  if first == '"' then
    local stop = text:find('"', at + 1, true)
    return text:sub(at + 1, stop - 1), stop + 1
  elseif first ~= "[" and first ~= "{" then
    local word, after = text:match("^([^,%]}]+)()", at)
    return tonumber(word) or word == "true", after
  end
  local t = {}
  repeat
    local key = #t + 1
    if first == "{" then key, at = decode(text, at + 1) end
    t[key], at = decode(text, at + 1)
  until text:sub(at, at) ~= ","
  return t, at + 1
end

local sum = 0
for i = 1, 1000 do
  local hero = { name = "Ada", level = i, at = { x = i / 4, y = -i }, bag = { "rope", "lamp", "key" }, alive = true }
  local text = table.concat(encode(hero, {}))
  local copy = decode(text, 1)
  sum = sum + #text + copy.at.x + #copy.bag
end
print(sum)
