-- The part of the libraries that calls back into scripts. Written in Lua, it needs no call
-- through Go, and what it calls can yield.
local sort_plain, search = ...
local begin_module, end_module = select(5, ...)
local error, ipairs, next, rawget, setmetatable, type = error, ipairs, next, rawget, setmetatable, type
local getmetatable, loadfile, setfenv, select = getmetatable, loadfile, setfenv, select
local floor, gmatch, gsub, match = math.floor, string.gmatch, string.gsub, string.match
local globals = _G

local function less_than(a, b) return a < b end

-- Sorts list[first..last] by merging, which is stable and ends whatever the order says.
local function merge_sort(list, first, last, less, spare)
  if last - first < 6 then
    for i = first + 1, last do
      local item, j = list[i], i
      while j > first do
        local before = list[j - 1]
        if not less(item, before) then break end
        list[j] = before
        j = j - 1
        list[j] = item
      end
    end
    return
  end
  local middle = floor((first + last) / 2)
  merge_sort(list, first, middle, less, spare)
  merge_sort(list, middle + 1, last, less, spare)
  if not less(list[middle + 1], list[middle]) then return end

  -- Merge into the spare list, so that an error loses no item.
  local i, j, n = first, middle + 1, 0
  local left, right = list[i], list[j]
  while true do
    n = n + 1
    if less(right, left) then
      spare[n] = right
      j = j + 1
      if j > last then break end
      right = list[j]
    else
      spare[n] = left
      i = i + 1
      if i > middle then break end
      left = list[i]
    end
  end
  for k = middle, i, -1 do list[k + last - middle] = list[k] end
  first = first - 1
  for k = 1, n do list[first + k] = spare[k] end
end

function table.sort(list, less)
  if not sort_plain(list, less) then merge_sort(list, 1, #list, less or less_than, {}) end
end

local function expect(name, t, visit)
  if type(t) ~= "table" then error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(t) .. ")", 3) end
  if type(visit) ~= "function" then error("bad argument #2 to '" .. name .. "' (function expected, got " .. type(visit) .. ")", 3) end
end

function table.foreach(t, visit)
  expect("foreach", t, visit)
  for key, value in next, t do
    local result = visit(key, value)
    if result ~= nil then return result end
  end
end

function table.foreachi(list, visit)
  expect("foreachi", list, visit)
  for i = 1, #list do
    local result = visit(i, rawget(list, i))
    if result ~= nil then return result end
  end
end

function dofile(file)
  local chunk, problem = loadfile(file)
  if not chunk then error(problem, 0) end
  return chunk()
end

local loaded = {
  _G = _G, bit = bit, coroutine = coroutine, debug = debug, io = io, math = math, os = os, string = string, table = table,
  utf8 = utf8,
}
local package = { loaded = loaded, preload = {}, path = "?.lua;?/init.lua", cpath = "", config = "/\n;\n?\n!\n-" }
loaded.package = package
globals.package = package

-- LuaJIT's, which must be asked for.
package.preload["table.new"] = function()
  function table.new() return {} end
  return table.new
end

package.preload["table.clear"] = function()
  function table.clear(t)
    for key in next, t do t[key] = nil end
  end
  return table.clear
end

function package.loadlib() return nil, "scripts cannot load C libraries", "absent" end

-- The engine's own registry is out of reach.
local registry = { _LOADED = loaded }
function debug.getregistry() return registry end

package.loaders = {
  function(name)
    return package.preload[name] or "\n\tno field package.preload['" .. name .. "']"
  end,
  function(name)
    local path, tried = { ["?"] = (gsub(name, "%.", "/")) }, ""
    for template in gmatch(package.path, "[^;]+") do
      local file = gsub(gsub(template, "^%./", ""), "%?", path)
      local chunk, problem = search(file)
      if chunk then return chunk end
      tried = tried .. "\n\t" .. problem
    end
    return tried
  end,
}

local loading = {} -- stands for a module whose top level has not ended

function require(name)
  if type(name) ~= "string" then
    error("bad argument #1 to 'require' (string expected, got " .. type(name) .. ")", 2)
  end
  if loaded[name] == loading then error("loop or previous error loading module '" .. name .. "'", 2) end
  if loaded[name] then return loaded[name] end
  local tried = ""
  for _, loader in ipairs(package.loaders) do
    local found = loader(name)
    if type(found) == "function" then
      loaded[name] = loading
      local mark = begin_module()
      local result = found(name)
      if result ~= nil then loaded[name] = result end
      if loaded[name] == loading then loaded[name] = true end
      end_module(mark, name, found)
      return loaded[name]
    end
    if type(found) == "string" then tried = tried .. found end
  end
  error("module '" .. name .. "' not found:" .. tried, 2)
end

function package.seeall(t)
  if not getmetatable(t) then setmetatable(t, {}) end
  getmetatable(t).__index = globals
end

function module(name, ...)
  local t = loaded[name]
  if type(t) ~= "table" or t == loading then
    t = globals
    for part in gmatch(name, "[^.]+") do
      if rawget(t, part) == nil then t[part] = {} end
      t = t[part]
      if type(t) ~= "table" then error("name conflict for module '" .. name .. "'", 2) end
    end
    loaded[name] = t
  end
  if t._NAME == nil then t._M, t._NAME, t._PACKAGE = t, name, match(name, "^(.*%.)") or "" end
  setfenv(2, t)
  for i = 1, select("#", ...) do select(i, ...)(t) end
end

-- What tostring calls a __tostring through, so that it has one result.
local function call_once(handler, value) return (handler(value)) end

-- See CallEach in lib.go.
local function call_each(functions, subjects, count, shared)
  for i = 1, count do functions[i](subjects[i], shared) end
end

return call_once, call_each
