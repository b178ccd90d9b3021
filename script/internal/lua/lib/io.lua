-- Package io. A file is its text and a position, so an open one is saved like any table.
-- This and prelude.lua are one chunk.
do
  local _, _, read_file, write = ...
  local error, getmetatable, setmetatable, type = error, getmetatable, setmetatable, type
  local gsub, match = string.gsub, string.match
  local find, sub, tonumber, unpack = string.find, string.sub, tonumber, unpack
  local io = io
  local File = {}
  File.__index = File

  local function new_file(text) return setmetatable({ text = text, at = 1 }, File) end

  local function check(file)
    if getmetatable(file) ~= File then error("bad argument #1 (a file is expected: call its methods with ':')", 3) end
    if not file.text then error("attempt to use a closed file", 3) end
  end

  -- Reads one item, or returns nil at the end of the file.
  local function read_item(file, format)
    local text, at = file.text, file.at
    local kind = type(format) == "number" and "count" or match(format, "^%*?(.)")
    local item, after
    if kind == "a" then
      item, after = sub(text, at), #text + 1
    elseif at > #text then
      return nil
    elseif kind == "count" then
      item = sub(text, at, at + format - 1)
      after = at + #item
    elseif kind == "n" then
      item, after = match(text, "^%s*([-+]?[%d.][%x.xX]*)()", at)
      if not item then return nil end
      if find(item, "^[^xX]*[eE]$") then item, after = match(text, "^%s*(.-[eE][-+]?%d*)()", at) end
      item = tonumber(item)
    elseif kind == "l" or kind == "L" then
      local stop = find(text, "\n", at, true) or #text + 1
      item, after = sub(text, at, stop), stop + 1
      -- A line is the same whichever ending the file was saved with.
      if kind == "l" then item = gsub(item, "\r?\n$", "") end
    else
      error("bad argument to 'read' (invalid format)", 3)
    end
    file.at = after > #text and #text + 1 or after
    return item
  end

  function File:read(...)
    check(self)
    local items = { ... }
    items[1] = items[1] or "*l"
    for i = 1, #items do
      items[i] = read_item(self, items[i])
      if items[i] == nil then return unpack(items, 1, i) end
    end
    return unpack(items)
  end

  function File:lines(format)
    check(self)
    return function() return self:read(format) end
  end

  function File:seek(whence, offset)
    check(self)
    local origin = ({ set = 0, cur = self.at - 1, ["end"] = #self.text })[whence or "cur"]
    if not origin then error("bad argument #1 to 'seek' (invalid option)", 2) end
    local position = origin + (offset or 0)
    if position < 0 then return nil, "Invalid argument", 22 end
    self.at = position + 1
    return position
  end

  function File:write(...)
    check(self)
    if self ~= io.stdout and self ~= io.stderr then error("the file is open only for reading", 2) end
    write(...)
    return self
  end

  function File:close()
    check(self)
    if self ~= io.stdout and self ~= io.stderr then self.text = nil end
    return true
  end

  function File:flush() return true end
  File.setvbuf = File.flush

  io.stdin, io.stdout, io.stderr = new_file(""), new_file(""), new_file("")
  local input, output = io.stdin, io.stdout

  function io.open(name, mode)
    local text, problem = read_file(name, mode)
    if not text then return nil, problem, 2 end
    -- In text mode, a byte order mark is no part of the text.
    if not find(mode or "", "b") then text = gsub(text, "^\239\187\191", "") end
    return new_file(text)
  end

  local function as_file(file, mode)
    if type(file) ~= "string" then return file end
    local opened, problem = io.open(file, mode)
    return opened or error(problem, 3)
  end

  function io.input(file)
    input = as_file(file, "r") or input
    return input
  end

  function io.output(file)
    output = as_file(file, "w") or output
    return output
  end

  function io.type(file)
    if getmetatable(file) ~= File then return nil end
    return file.text and "file" or "closed file"
  end

  function io.lines(name, format) return (as_file(name, "r") or input):lines(format) end
  function io.read(...) return input:read(...) end
  function io.close(file) return (file or output):close() end
  io.write, io.flush = write, File.flush
end
