local function try(f, ...) print(pcall(f, ...)) end
local s = "hello world"
for _, i in ipairs { -100, -11, -3, 0, 1, 5, 11, 12, 100 } do
  print(s:sub(i), s:sub(1, i), s:sub(i, -2), s:byte(i), s:find("o", i), s:find("", i), s:byte(i, i + 1))
end
print(s:upper(), ("ÀB\200"):lower():byte(1, -1))
print(s:len(), s:reverse(), s:rep(0), s:rep(-1), ("ab"):rep(3), string.char(), string.char(72, 105), string.len(12.5), string.rep(1, 2))
print(s:find("o w", 1, true), s:find(".", 1, true), s:find("l+"), s:find("(o)(r)"), s:find("^world"), s:find("^world", 7))
print(s:match("(%w+) (%w+)"), s:match("()ll()"), s:match(".-o"), s:match(".*o"), s:match("x*"), s:match("d$"), s:match("o$"))
print(("f(a(b)c)d"):match("%b()"), ("THE (quick) fox"):find("%f[%a]%a+", 2), ('say "hi" ok'):match("([\"'])(.-)%1"))
print(("a-b]c^"):gsub("[]^-]", "."), ("a.b"):gsub("%.", "%%"), ("abc"):gsub("", "-"), ("abc"):gsub("%w", "%0%0", 2))
print(s:gsub("(%w+) (%w+)", "%2 %1"), s:gsub("o", { o = 0 }), s:gsub("%w+", { hello = false }), s:gsub("^h", "H"), s:gsub("()l", "%1"))
print(s:gsub("%w+", function(w) if #w > 0 and w ~= "world" then return w:upper() end end), ("abc"):gsub("b*", "X"))
print(("  trim me  "):match("^%s*(.-)%s*$"), ("a\0b"):find("%z"), ("x = 1.5e3"):match("[+-]?%d+%.?%d*[eE]?%d*"))
for k, v in ("a=1, b=2"):gmatch("(%w+)=(%w+)") do print(k, v) end
for word in ("a,,b"):gmatch("[^,]*") do print("[" .. word .. "]") end
local all = ""
for i = 0, 255 do all = all .. string.char(i) end
for class in ("acdlpsuwxzACDLPSUWXZ"):gmatch(".") do print(class, select(2, all:gsub("%" .. class, ""))) end
for _, bad in ipairs { "(", ")", "%", "[a", "%1", "%b", "%f", "(()" } do try(string.find, "a(", bad .. "") end
try(string.gsub, "a", "a", "%2")
try(string.gsub, "a", "a", function() return {} end)
try(function() string.char(256) end)

print(("%d %5d %-5d| %05d %+d % d %.3d %i"):format(1, 2, 3, -4, 5, 6, 7, 8.9))
print(("%x %X %#x %o %#o %04x %u %c%c %#06x"):format(255, 255, 255, 8, 8, 10, 3, 76, 117, 10))
print(("%f %.2f %8.3f %-8.1f| %+.0f %08.2f %e %.2E"):format(1.5, 2.675, math.pi, 1, 2.5, -1.5, 12345.678, 0.00012))
print(("%g %g %g %g %.3g %G %10g %.14g %#g %g"):format(1, 0.1, 1e20, 1e-5, 1234.5, 1e-10, 2.5, 1 / 3, 1, 100000000))
print(("%s %10s %-10s| %.2s %s %% %5s"):format("a", "right", "left", "cut", 0.1 + 0.2, "é"))
print(("%q"):format('a"b\\c\nd\0e\r'), ("%d"):format("12"), ("%5.1f %f"):format(1 / 0, -1 / 0), ("%x"):format(-1))
try(function() string.format("%d", "x") end)
try(function() string.format("%s") end)
try(function() string.format("%y", 1) end)
try(function() string.format("%q", nil) end)

for _, text in ipairs { "10", " 10 ", "1e1", "0x1p4", "0x", "", " ", "1 2", "1e", ".5", "5.", "-0x10", "+1", "1_0", "0b1", "010", "1e999", "--1", "\n1\t" } do
  print(text, tonumber(text))
end
print(tonumber("ff", 16), tonumber("0xff", 16), tonumber("z", 36), tonumber("8", 8), tonumber(101, 2), tonumber("1.5", 10), tonumber(nil), tonumber({}))
print(tostring(1e15), tostring(-1.25), tostring(nil), tostring(true), tostring({}):match("^table: 0x%x+$") ~= nil, tostring({}) ~= tostring({}))
