-- What a round is built of: islands, rope bridges, towers and a cart.

local effects = require "effects"
local look = require "look"

local stage = { SEA = 740 } -- what sinks below this is lost

function stage.sprite(name, layer, tint)
  return { image = "art/" .. name .. ".png", layer = layer, tint = tint, filter = "smooth" }
end

-- Spawns an entity that lasts until the stage is cleared.
function stage.spawn(components)
  components.groups = components.groups or {}
  table.insert(components.groups, "stage")
  return shoal.spawn(components)
end

function stage.clear()
  for _, e in ipairs(shoal.group("stage")) do
    if e:alive() then e:despawn() end
  end
end

function stage.sky(name)
  stage.spawn { Position = { 640, 360 }, Scale = 1.02, Sprite = stage.sprite(name, -9) }
  stage.spawn(look.sun(name))
end

function stage.island(x, top, width)
  stage.spawn { Position = { x, top + 80 }, Sprite = stage.sprite("island" .. width, -1), Occluder = look.island(width) }
  stage.spawn { Position = { x, top + 25 }, Collider = { size = { width, 50 }, layer = "ground" } }
end

-- Hangs a chain of planks between two points at one height.
function stage.bridge(left, right, top, sag)
  local count = math.floor((right - left) / 32)
  local function knot(i)
    local along = i / count
    return left + (right - left) * along, top + 6 + 4 * sag * along * (1 - along)
  end

  local planks = {}
  for i = 1, count do
    local x1, y1 = knot(i - 1)
    local x2, y2 = knot(i)
    planks[i] = stage.spawn {
      Position = { (x1 + x2) / 2, (y1 + y2) / 2 }, Rotation = math.atan2(y2 - y1, x2 - x1),
      Collider = { size = { 32, 12 }, layer = "ground", mask = "toy p1 p2 p3 p4" },
      RigidBody = { mass = 2.5, friction = 0.9, damping = 0.6, spin_damping = 4 },
      Sprite = stage.sprite("plank", 1),
    }
    shoal.spawn { Hinge = { a = planks[i], b = planks[i - 1], at = { x1, y1 } } }
  end
  shoal.spawn { Hinge = { a = planks[count], at = { knot(count) } } }
  stage.spawn { groups = { "bridge" }, state = { planks = planks, left = left, right = right, top = top } }
end

local SIZES = { block = { 30, 30 }, post = { 14, 44 }, beam = { 92, 14 } }
local COLORS = { block = "#f6b8d0", post = "#fff3dc", beam = "#c8b0f0" }

-- Stacks storeys of posts and beams under a roof of blocks, and returns the pieces.
function stage.tower(x, base, storeys)
  local pieces = {}
  local function lay(kind, ...)
    local size = SIZES[kind]
    for _, offset in ipairs { ... } do
      table.insert(pieces, stage.spawn {
        groups = { "loose" }, Position = { x + offset, base - size[2] / 2 },
        Collider = { size = size, layer = "toy" }, RigidBody = { density = 1.2 },
        Sprite = stage.sprite(kind, 2, COLORS[kind]), Occluder = { size = size },
      })
    end
    base = base - size[2]
  end
  for _ = 1, storeys do
    lay("post", -34, 34)
    lay("beam", 0)
  end
  lay("block", -17, 17)
  lay("block", 0)
  return pieces
end

-- Returns the body of a cart, and the joints that drive its wheels.
function stage.cart(x, ground)
  local cart = stage.spawn {
    Position = { x, ground - 52 }, Collider = { layer = "ground" }, RigidBody = { mass = 16, friction = 0.9 },
    Shape = { { size = { 200, 22 } }, { size = { 12, 36 }, offset = { -94, -12 } }, { size = { 12, 36 }, offset = { 94, -12 } } },
    Sprite = stage.sprite("cart", 6), Occluder = { size = { 200, 22 } },
  }
  local axles = {}
  for _, side in ipairs { -1, 1 } do
    local wheel = stage.spawn {
      Position = { x + 66 * side, ground - 28 }, Collider = { radius = 28, layer = "toy" },
      RigidBody = { mass = 4, friction = 2 }, Sprite = stage.sprite("wheel", 7),
    }
    table.insert(axles, shoal.spawn { Wheel = { a = wheel, b = cart, spring = 7, damping = 0.7, torque = 900000 } })
  end
  return cart, axles
end

shoal.system("sink", function()
  for _, e in ipairs(shoal.group("loose")) do
    if e.Position.y > stage.SEA then
      effects.splash(e.Position.x, 5)
      e:despawn()
    end
  end
end)

return stage
