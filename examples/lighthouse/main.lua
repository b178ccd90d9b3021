-- A skinned title screen, settings, an inventory and a dialogue, in English and Korean.
-- Play it with `shoal run examples/lighthouse`, and change theme.json as you do.

shoal.set_id("lighthouse")
shoal.window { title = "The Last Lamp", width = 960, height = 540 }
shoal.ui.theme("theme.json")
shoal.input.button("bag", "I PadNorth", { per_frame = true })
shoal.input.button("talk", "E PadSouth", { per_frame = true })
shoal.input.button("title", "Escape PadStart", { per_frame = true })

local ui, t, state = shoal.ui, shoal.text.translate, shoal.state

-- The game. Menus change it only by commands, so it saves and replays.

local ICONS = { oil = 0, apple = 1, fish = 2, key = 3, potion = 4, chart = 5, shell = 6, coins = 7, lamp = 8 }

shoal.on("start", function()
  state.bag = {
    { "apple", 3 }, { "oil" }, { "fish", 2 }, { "key" }, [6] = { "potion" }, [7] = { "coins", 25 }, [9] = { "chart" }, [12] = { "shell" },
  }
  shoal.spawn { Position = { 480, 270 }, Scale = 2, Sprite = "art/coast.png" }
  shoal.spawn { tag = "keeper", Position = { 244, 402 }, Scale = 2, Sprite = { image = "art/keeper.png", layer = 1 } }
end)

shoal.command("swap", function(move)
  state.bag[move.from], state.bag[move.to] = state.bag[move.to], state.bag[move.from]
end)

shoal.command("fuel", function(move)
  local thing = state.bag[move.from]
  if not thing or thing[1] ~= "oil" then return end
  state.bag[move.from] = nil
  state.lit = true
  shoal.sound.play("sounds/light.wav")
end)

-- The menus. Each screen is a function, and what they keep is no part of the game.

local screens, screen = {}, "title"
local settings, chosen, line, revealed = nil, 1, 1, 0

local function button(key) return ui.button(t("menu." .. key) .. "##" .. key) end

local function icon(name)
  return { image = "art/items.png", src = { 20 * ICONS[name], 0, 20, 20 } }
end

function screens.title()
  ui.window("##logo", { bare = true, anchor = { 0.5, 0.13 }, fit = true, variant = "logo" }, function()
    ui.heading(t("title"))
    ui.text(t("subtitle"), { align = "center" })
  end)
  ui.window("##title", { menu = true, anchor = { 0.5, 0.72 }, width = 290 }, function()
    if button("play") then screen = "coast" end
    if button("settings") then screen = "settings" end
    if button("quit") then shoal.quit() end
  end)
end

function screens.settings()
  ui.window(t("menu.settings") .. "##settings", { menu = true, anchor = { 0.5, 0.5 }, width = 600 }, function()
    local languages, names, current = shoal.text.languages(), {}, 1
    for i, language in ipairs(languages) do
      names[i] = language.name
      if language.code == shoal.text.language() then current = i end
    end
    settings.language = languages[ui.dropdown(t("menu.language") .. "##language", current, names)].code
    settings.name = ui.text_field(t("name") .. "##name", settings.name)
    settings.volume = ui.slider(t("menu.volume") .. "##volume", settings.volume, 0, 100)
    settings.speed = ui.slider(t("menu.speed") .. "##speed", settings.speed, 10, 110)
    ui.binding(t("menu.bag") .. "##bag key", "bag")
    local full, changed = ui.checkbox(t("menu.fullscreen") .. "##fullscreen", shoal.display.mode == "fullscreen")
    if changed then shoal.display.mode = full and "fullscreen" or "windowed" end
    if button("back") or ui.back() then
      settings.keys, settings.fullscreen = shoal.input.save(), full
      shoal.storage.write("settings", settings)
      screen = "title"
    end
  end)
end

function screens.coast()
  local over_keeper = { entity = shoal.find("keeper"), anchor = { 0.5, 1 }, offset = { 0, -58 }, fit = true, bare = true }
  ui.window("##prompt", over_keeper, function()
    if ui.button(t("menu.talk") .. " (" .. shoal.input.prompt("talk") .. ")##talk") or shoal.input.pressed("talk") then
      screen, line, revealed = "dialogue", 1, 0
    end
  end)
  ui.window("##corner", { bare = true, anchor = { 1, 1 }, fit = true }, function()
    ui.hbox(function()
      for _, name in ipairs { "bag", "title" } do
        local label = t("menu." .. name) .. " (" .. shoal.input.prompt(name) .. ")##" .. name
        if ui.button(label) or shoal.input.pressed(name) then screen = name end
      end
    end)
  end)
end

function screens.dialogue(dt)
  local speech, length = state.lit and "thanks" or "ask", state.lit and 1 or 2
  revealed = revealed + settings.speed * dt
  ui.window("##dialogue", { menu = true, anchor = { 0.5, 0.06 }, width = 860 }, function()
    ui.hbox({ gap = 20 }, function()
      ui.vbox({ panel = true, justify = "center" }, function() ui.image("art/keeper.png", { width = 96 }) end)
      ui.vbox({ grow = 1, height = 156 }, function()
        ui.heading(t("keeper"))
        local whole = ui.text(t(speech .. line, { name = settings.name }), { markup = true, reveal = revealed })
        ui.spacer()
        ui.next { align = "end" }
        if not button("next") then return end
        if not whole then
          revealed = math.huge
        elseif line < length then
          line, revealed = line + 1, 0
        else
          screen = "coast"
        end
      end)
    end)
    if ui.back() then screen = "coast" end
  end)
end

local function slot(i)
  local thing = state.bag[i]
  local look = thing and icon(thing[1]) or {}
  look.badge, look.selected = thing and thing[2], i == chosen
  if ui.slot("slot " .. i, look) then chosen = i end
  if thing then
    ui.tooltip(t("item." .. thing[1]))
    ui.drag("thing", i)
  end
  local from = ui.drop("thing")
  if from then
    shoal.send("swap", { from = from, to = i })
    chosen = i
  end
end

function screens.bag()
  ui.window(t("menu.bag") .. "##bag", { menu = true, anchor = { 0.3, 0.5 }, width = 680 }, function()
    ui.hbox({ gap = 18 }, function()
      ui.grid(4, { width = 292, height = 280, scroll = true }, function()
        for i = 1, 24 do slot(i) end
      end)
      ui.vbox({ grow = 1 }, function()
        ui.vbox({ panel = true, grow = 1 }, function()
          local name = state.bag[chosen] and state.bag[chosen][1]
          if not name then return ui.note(t("menu.hint", { key = shoal.input.prompt("ui_grab") })) end
          ui.heading(t("item." .. name))
          ui.label(t("about." .. name))
        end)
        ui.hbox({ panel = true, gap = 14 }, function()
          ui.next { width = 64 }
          ui.slot("lamp", icon(state.lit and "oil" or "lamp"))
          if not state.lit then ui.tooltip(t("about.lamp")) end
          local from = ui.drop("thing")
          if from then shoal.send("fuel", { from = from }) end
          ui.label(t("menu.lamp"))
        end)
        if button("back") or ui.back() or shoal.input.pressed("bag") then screen = "coast" end
      end)
    end)
  end)
end

shoal.system("menus", { phase = "frame" }, function(dt)
  if not settings then
    settings = shoal.storage.read("settings") or { name = "Mina", volume = 80, speed = 40 }
    if settings.fullscreen then shoal.display.mode = "fullscreen" end
    if settings.keys then shoal.input.load(settings.keys) end
  end
  shoal.text.set_language(settings.language)
  shoal.sound.set_volume(settings.volume / 100)
  ui.style.words.press_button = t("menu.press")
  if state.bag then screens[screen](dt) end
end)

shoal.system("beam", { phase = "draw", layer = 1 }, function()
  if not state.lit and screen ~= "title" then return end
  local x, y, sweep = 808, 144, 40 * math.sin(shoal.time() / 2)
  for spread = 1, 3 do
    shoal.draw.polygon({ { x, y }, { -20, y + sweep - 36 * spread }, { -20, y + sweep + 36 * spread } }, "#ffe9a014")
    shoal.draw.circle(x, y, 16 * spread, "#ffe9a020")
  end
  shoal.draw.rect(x - 14, y - 14, 28, 20, "#fff1b0")
end)
