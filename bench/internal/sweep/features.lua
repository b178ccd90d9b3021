-- Each feature as a game uses it, with n items. The locals n, chosen and in_go come before this.
--
-- A feature may have "each", which returns the spec of the ith entity; "start"; and functions
-- for the phases "tick", "frame" and "hud". Entities lie on a grid, all in view.

local side = math.ceil(math.sqrt(n))
local gap, all, map = 24, {}, nil
local function place(i) return (i - 1) % side * gap, math.floor((i - 1) / side) * gap end
local function other(i) return all[i * 7919 % n + 1] end
local function nothing() end
local function drift(i) return { i % 7 - 3, i % 5 - 2 } end
local function idle() return {} end
local function box() return { Collider = 8 } end

local function tiles(columns, rows, tile)
  local cells = {}
  for y = 1, rows do
    cells[y] = {}
    for x = 1, columns do cells[y][x] = tile(x, y) end
  end
  local terrains = { rock = { first = 1, count = 16, solid = true } }
  map = shoal.map.make { image = "tiles.png", width = gap, height = gap, tiles = cells, solid = { 1 }, terrains = terrains }
  map:set { tag = "map", Navigable = chosen == "short routes" or chosen == "walkers in a crowd" or nil }
end

local function shelves() tiles(side, 2 * side, function(_, y) return y % 2 == 0 and 1 or 0 end) end
local function shelf(i) local x, y = place(i) return { x + gap / 2, 2 * y + gap - 5 } end
local function pillars() tiles(side, side, function(x, y) return x % 4 == 2 and y % 4 == 2 and 1 or 0 end) end

shoal.layers("hero", "enemy")
shoal.component("Mood", { level = 1 })
shoal.component("Mark", {}, { sparse = true })
shoal.component("Bag", { items = {} })
shoal.prefab("shot", { Position = {}, Velocity = {}, Projectile = {}, Collider = { size = 2, sensor = true } })
shoal.script("spinner", { tick = function(e, dt) e.Position.x = e.Position.x + dt end })
shoal.script("listener", { poked = nothing })
shoal.behavior.action("think", function() return true end)
shoal.behavior.tree("roam", { "selector", { "if", { "sees", 40 }, "chase" }, { "wander", 30 } })
shoal.behavior.tree("ponder", "think")
shoal.on("ping", nothing)

local features = {}
local function feature(name, f) features[name] = f end

-- Components, which the engine's systems run whoever spawned them.
feature("motion", { each = function(i) return { Velocity = drift(i) } end })
feature("members of a group", { each = function(i) return { groups = "g" .. i % 3 } end })
feature("sprites", { each = function(i) return { Sprite = "tiles.png", Velocity = drift(i) } end })
feature("sprites sorted by y", { each = function(i) return { Sprite = { image = "tiles.png", y_sort = true }, Velocity = drift(i) } end })
feature("labels", { each = function(i) return { Text = "unit " .. i } end })
feature("health bars", { each = function() return { Health = { max = 9, current = 4 }, HealthBar = {} } end })
feature("nine-slices", { each = function() return { NineSlice = { image = "tiles.png", size = { 20, 20 }, left = 4, top = 4, right = 4, bottom = 4 } } end })
feature("meshes", { each = function() return { Mesh = { vertices = { { 0, 0 }, { 9, 0 }, { 0, 9 } }, indices = { 1, 2, 3 } } } end })
feature("trails", { each = function(i) return { Trail = { seconds = 0.1, width = 2 }, Velocity = { 200, i % 50 } } end })
feature("ropes", { each = function(i) return { Rope = { to = all[i - 1], width = 2 } } end })
feature("emitters", { each = function() return { Emitter = { rate = 10, particle = { life = 0.3, speed = 20 } } } end })
feature("lights among occluders", { each = function(i) return i % 4 == 0 and { Light = { radius = 50 } } or { Occluder = { size = { 8, 8 } } } end })
feature("sound loops", { each = function() return { SoundLoop = "tone.wav" } end })
feature("families of ten", { each = function(i) return i % 10 == 1 and { Velocity = drift(i) } or { parent = all[i - 1], Local = { offset = { 1, 0 } } } end })
feature("children of one", { each = function(i) return i == 1 and { Velocity = { 1, 0 } } or { parent = all[1], Local = { offset = { place(i) } } } end })
feature("sensors in contact", { each = function(i) return { Collider = { size = 30, sensor = true }, Velocity = drift(i) } end })
feature("platformers", { start = shelves, each = function(i) return { Collider = 8, Body = {}, Platformer = {}, Velocity = {}, Position = shelf(i) } end })
feature("pacers", { start = shelves, each = function(i) return { Collider = 8, Body = { gravity = 900 }, Pacer = { velocity = 30, careful = true }, Velocity = {}, Position = shelf(i) } end })
feature("moving platforms", { each = function() return { Collider = 8, Solid = {}, Velocity = {}, Patrol = { path = { { 0, 0 }, { 9, 0 } }, relative = true, speed = 20 } } end })
feature("swept shots", { start = pillars, each = function(i) return { Collider = { size = 2, sensor = true }, Swept = {}, Velocity = drift(i) } end })
feature("rigid bodies", { each = function(i) return { Collider = 8, RigidBody = { gravity_scale = 0 }, Velocity = { i % 7 * 9 - 27, i % 5 * 9 - 18 } } end })
feature("hazards", { each = function(i) return i % 2 == 0 and { Collider = { size = 30, sensor = true }, Hazard = { damage = 1, interval = 0.1 } } or { Collider = 30, Health = 1e6, Velocity = {} } end })
feature("weapons that seek", { each = function(i) return i % 2 == 0 and { Team = "prey", Health = 1e6 } or { Weapon = { prefab = "shot", auto = true, seeks = "prey", range = 60, interval = 0.1, life = 0.05, speed = 1 } } end })
feature("agents that look and wander", { each = function(i) return i % 10 == 0 and { Team = "prey", Health = 9 } or { Agent = "roam", Sight = "prey", Walker = 30, Velocity = {} } end })
feature("agents with an action in Lua", { each = function() return { Agent = "ponder" } end })
feature("walkers in a crowd", { start = pillars, each = function() return { Walker = { speed = 30, goal = { 4, 4 }, going = true }, Crowd = {}, Velocity = {} } end })
feature("timers", { each = function(i) return { Timer = { after = i % 10 / 10, every = 0.2 } } end })
feature("tweens", { each = idle, start = function() for _, e in ipairs(all) do e:tween { "Position", { 40, 0 }, 999, relative = true } end end })

-- What scripts do with entities.
feature("tick scripts", { each = function() return { script = "spinner" } end })
feature("loop over a component", { each = function() return { Mood = {} } end, tick = function() for _, m in shoal.each("Mood") do m.level = m.level + 1 end end })
feature("tables in components", { each = function() return { Bag = {} } end, tick = function() for _, bag in shoal.each("Bag") do bag.items.coins = 1 end end })
feature("entity state", { each = function() return { state = { n = 0 } } end, tick = function() for _, e in ipairs(all) do e.state.n = e.state.n + 1 end end })
feature("add and remove", { each = idle, tick = function() for _, e in ipairs(all) do e.Velocity = shoal.tick() % 2 == 0 or nil end end })
feature("add and remove in a pool", { each = idle, tick = function() for _, e in ipairs(all) do e.Mark = shoal.tick() % 2 == 0 or nil end end })
feature("spawn and despawn", { each = idle, tick = function() for i, e in ipairs(all) do e:despawn() all[i] = shoal.spawn { Position = { i, 0 } } end end })
feature("spawn and despawn walls", { each = box, tick = function() for i = 1, n, 10 do all[i]:despawn() all[i] = shoal.spawn { Position = { place(i) }, Collider = 8 } end end })
feature("spawn and despawn rigid bodies", { each = idle, tick = function() for i, e in ipairs(all) do e:despawn() all[i] = shoal.spawn { Position = { place(i) }, Collider = 8, RigidBody = {} } end end })
feature("clone", { each = function() return { Mood = {} } end, tick = function() for _, e in ipairs(all) do e:clone():despawn() end end })
feature("join and leave a group", { each = idle, tick = function() for i = 1, n do if shoal.tick() % 2 == 0 then other(i):join("some") else all[i]:leave("some") end end end })
feature("list a group", { each = function() return { groups = "all" } end, tick = function() for _, e in ipairs(shoal.group("all")) do e:alive() end end })
feature("find by tag", { each = function(i) return { tag = "t" .. i } end, tick = function() for i = 1, n do shoal.find("t" .. i) end end })
feature("change parent", { each = idle, tick = function() for i = 3, n do other(i).parent = other(i) ~= all[1] and other(i) ~= all[2] and all[1 + shoal.tick() % 2] or nil end end })
feature("events", { tick = function() for _ = 1, n do shoal.emit("ping") end end })
feature("events to entities", { each = function() return { script = "listener" } end, tick = function() for _, e in ipairs(all) do e:emit("poked") end end })
feature("damage", { each = function() return { Health = 1e6 } end, tick = function() for _, e in ipairs(all) do e:emit("Damage", { amount = 1 }) end end })
feature("timers of functions", { tick = function() for _ = 1, n do shoal.after(0.03, nothing) end end })
feature("short tweens", { each = idle, tick = function() for _, e in ipairs(all) do e:tween { "Position", { 1, 0 }, 0.03, relative = true } end end })
feature("coroutines that wait a tick", { start = function() for _ = 1, n do shoal.run(function() while true do shoal.wait(1) end end) end end })
feature("coroutines that sleep", { start = function() for _ = 1, n do shoal.run(shoal.sleep, 999) end end })
feature("coroutines that await events", {
  each = idle,
  start = function() for _, e in ipairs(all) do e:run(function() while true do e:wait_for("poked") end end) end end,
  tick = function() for _, e in ipairs(all) do e:emit("poked") end end,
})
feature("coroutines that are cancelled", { tick = function() for i = 1, n do if all[i] then all[i]:cancel() end all[i] = shoal.run(shoal.sleep, 999) end end })

-- Lua's own tables and code.
feature("tables whose keys come and go", { tick = function()
  for i = 1, n do all["k" .. shoal.tick() * n + i], all["k" .. (shoal.tick() - 1) * n + i] = true, nil end
  for _ in pairs(all) do end
end })
feature("stored tables", {
  start = function() for i = 1, n do all["k" .. i] = i end shoal.storage.write("all", all) end,
  frame = function() assert(shoal.storage.read("all").k1) end,
})
feature("code for tables of constants", {
  start = function() for i = 1, n do all[i] = ("k%d = %d.5"):format(i, i) end all = "return {" .. table.concat(all, ",") .. "}" end,
  tick = function() assert(loadstring(all)().k1) end,
})

-- Space, maps and paths.
feature("circle queries", { each = box, tick = function() for i = 1, n do local x, y = place(i) shoal.space.in_circle(x, y, 30) end end })
feature("nearest", { each = box, tick = function() for i = 1, n do local x, y = place(i) shoal.space.nearest(x + 9, y + 9, 100) end end })
feature("rays", { each = box, tick = function() for i = 1, n do local x, y = place(i) shoal.space.raycast(x + 9, y + 9, x + 99, y + 50) end end })
feature("shape casts", { each = box, tick = function() for i = 1, n do local x, y = place(i) shoal.space.cast({ radius = 2 }, x + 9, y + 9, x + 99, y + 50) end end })
feature("contacts of each", { each = function() return { Collider = { size = 30, sensor = true }, Velocity = {} } end, tick = function() for _, e in ipairs(all) do e:contacts() end end })
feature("impulses", { each = function() return { Collider = 8, RigidBody = { gravity_scale = 0 } } end, tick = function() for _, e in ipairs(all) do e:impulse(0, 0.01) end end })
feature("set tiles", { start = pillars, tick = function() for i = 0, n - 1 do shoal.map.set_tile(map, "tiles", i % side, math.floor(i / side), (i + shoal.tick()) % 2) end end })
feature("paint terrain", { start = pillars, tick = function() for i = 0, n - 1 do shoal.map.paint(map, "tiles", i % side, math.floor(i / side), (i + shoal.tick()) % 3 > 0 and "rock" or nil) end end })
feature("short routes", { start = pillars, tick = function() for i = 1, shoal.tick() > 1 and n or 0, 10 do local x, y = place(i) shoal.map.route(map, x + 4, y + 4, math.abs(x - 92), math.abs(y - 92)) end end })

-- Frames.
feature("draw rectangles", { hud = function() for i = 1, n do shoal.draw.rect(i % 900, i % 500, 8, 8) end end })
feature("draw images", { hud = function() for i = 1, n do shoal.draw.image("tiles.png", i % 900, i % 500) end end })
feature("draw text", { hud = function() for i = 1, n do shoal.draw.text(i, i % 900, i % 500) end end })
feature("draw one path", { start = function() for i = 1, n do all[i] = { i % 900, i % 7 } end end, hud = function() shoal.draw.path(all) end })
feature("draw one polygon", {
  start = function() for i = 1, n do all[i] = { 480 + (200 + i % 2 * 9) * math.cos(i / n * 2 * math.pi), 270 + (200 + i % 2 * 9) * math.sin(i / n * 2 * math.pi) } end end,
  hud = function() shoal.draw.polygon(all) end,
})
feature("draw one valley", {
  start = function() all = { { 900, 500 }, { 0, 500 } } for i = 0, n do all[i + 3] = { 900 * i / n, 400 - 1200 * (i / n - 0.5) ^ 2 } end end,
  hud = function() shoal.draw.polygon(all) end,
})
feature("frames that write tables", { start = function() for i = 1, n do all[i] = { x = 0 } end end, frame = function() for i = 1, n do all[i].x = i end end })
feature("buttons in a window", { frame = function() shoal.ui.window("w", function() for i = 1, n do shoal.ui.button("b" .. i) end end) end })
feature("format text", { frame = function() for i = 1, n do shoal.text.format("{n} coins", { n = i }) end end })
feature("sounds", { tick = function() for _ = 1, n do shoal.sound.play("tone.wav") end end })

local f = features[chosen] or {}
shoal.on("start", function()
  local middle = side * gap / 2
  shoal.spawn { Camera = { center = { middle, middle }, zoom = 500 / (side * gap) } }
  for i = 1, f.each and n or 0 do
    local spec = f.each(i)
    spec.Position = spec.Position or { place(i) }
    all[i] = shoal.spawn(spec)
  end
  if f.start then f.start() end
end)
for _, phase in ipairs { "tick", "frame", "hud" } do
  if f[phase] and not in_go then shoal.system(phase, { phase = phase }, f[phase]) end
end
shoal.set_budget(1e9)
