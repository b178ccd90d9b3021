-- A small game that uses most of the API. Its test plays it, and compares what it prints.
shoal.window { title = "Tour", width = 160, height = 96, pixelated = true }
shoal.layers("hero", "pickup")
shoal.input.button("fire", "Space")

shoal.assets {
  walker = { image = "tiles.png", width = 16, height = 16, clips = { walk = { 1, 2, fps = 30 } } },
  room = {
    image = "tiles.png", width = 16, height = 16,
    legend = { ["#"] = { tile = 1, solid = true }, h = { class = "hero" }, c = { class = "coin" }, g = { class = "guard" } },
    rows = [[
##########
#h.c.c...#
#....##..#
#....##.g#
##########]],
  },
}

shoal.component("Purse", { coins = 0, last = shoal.nobody, log = {} })

shoal.prefab("hero", {
  tag = "hero", script = "hero", Purse = {}, Velocity = {}, Body = {},
  Sprite = {}, Animation = { sheet = "walker", clip = "walk" },
  Collider = { size = 12, layer = "hero" }, Findable = "hero",
  children = { { name = "label", Position = {}, Local = { offset = { 0, -12 } }, Text = { value = "you" } } },
})
shoal.prefab("coin", { Collider = { radius = 4, sensor = true, layer = "pickup", mask = "hero" } })
shoal.prefab("guard", { Agent = "guard", Velocity = {}, Walker = { speed = 60 }, Sight = { for_ = "hero" } })

shoal.script("hero", {
  start = function(self)
    self.state.steps = 0
    self:every(0.5, "pulse", { size = 3 })
  end,
  tick = function(self)
    local x, y = shoal.input.axis("move")
    self.Velocity = { 120 * x, 120 * y }
    self.state.steps = self.state.steps + math.random(2)
  end,
  pulse = function(self, event)
    table.insert(self.Purse.log, event.size)
  end,
  Began = function(self, contact)
    if contact.other:is("coin") then
      self.Purse.coins, self.Purse.last = self.Purse.coins + 1, contact.other
      print("coin", self.Purse.coins, contact.layer_a, contact.layer_b)
      contact.other:despawn()
    end
  end,
})

shoal.behavior.action("arrest", function()
  print("arrested with", shoal.find("hero").Purse.coins, shoal.find("hero").Purse.last)
  shoal.scene.switch("end", 0)
end)
shoal.behavior.tree("guard", { "sequence", { "wait", 1 }, { "chase", 14 }, "arrest", { "wait", 9 } })

shoal.scene.define("menu", {})
shoal.scene.define("pause", {})
shoal.scene.define("level.one", {
  assets = { "room", "walker" },
  enter = function()
    local map = shoal.map.spawn("room")
    map.Navigable = true
    shoal.spawn { Camera = { follow = shoal.find("hero"), bounds = { shoal.map.bounds(map) } } }
    shoal.space.refresh()
    print("level", shoal.map.bounds(map))
    print("wall at", shoal.space.raycast(24, 24, 500, 24, { skip = shoal.find("hero") }).point.x)
    print("near", #shoal.space.in_circle(24, 24, 40, { mask = "pickup", sensors = true }), shoal.find("label").parent.tag)
  end,
  exit = function() print("left", shoal.count("Purse")) end,
})
shoal.scene.define("end", { enter = function() print("end", shoal.count("Purse"), shoal.state.name) end })

shoal.on("start", function() shoal.scene.switch("menu") end)
shoal.command("play", function(data, player)
  shoal.state.name = data.name .. player
  shoal.scene.switch("level.one", 0)
end)

shoal.system("menu", { phase = "frame", scene = "menu" }, function()
  shoal.ui.menu("Tour", function()
    if shoal.ui.button("Start") then shoal.send("play", { name = "player " }) end
  end)
end)

shoal.system("hud", { phase = "hud", scene = "level" }, function()
  shoal.draw.rect(0, 0, 8, 8, "#f00")
  shoal.draw.circle(20, 4, 4, { 0, 1, 0 })
  shoal.draw.polygon({ { 30, 0 }, { 38, 0 }, { 38, 8 }, { 30, 8 } }, "#0000ff")
  shoal.draw.line(40, 4, 48, 4, "#ff0", 4)
  shoal.draw.image("tiles.png", 60, 4, { src = { 0, 0, 8, 8 }, tint = "#f0f" })
  shoal.draw.text(shoal.find("hero").Purse.coins, 80, 0, { font = "pixel", size = 12 })
end)
