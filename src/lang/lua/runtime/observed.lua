-- Lua's own functions that reach outside the interpreter, wrapped so that rmod hears of each use.
local runtime = ...
runtime.need "patterns"
local raw, passed_on = runtime.raw, runtime.passed_on

-- For each effect, the `dispatch` of the file that last reported it. A loop then reports it once.
runtime.reported = {}
local function note(effect)
  if runtime.reported[effect] == runtime.dispatch then return end
  runtime.reported[effect] = runtime.dispatch
  runtime.dispatch("note", effect)
end

local function use(access, path)
  if type(path) == "string" or type(path) == "number" then runtime.dispatch(access, path) end
end

-- Puts back a function that the prelude withheld. `report` is given the arguments first.
local function wrap(library, name, report)
  library[name] = rawget(library, name) or function(...)
    report(...)
    return passed_on(name, raw.pcall(raw[name], ...))
  end
end

local function clock() note "clock" end
wrap(os, "clock", clock)
wrap(os, "date", clock)
wrap(os, "time", clock)
wrap(math, "random", function() note "random" end)
wrap(os, "tmpname", function()
  note "random"
  runtime.dispatch "write"
end)
wrap(os, "remove", function(path) use("write", path) end)
wrap(os, "rename", function(old, new)
  use("write", old)
  use("write", new)
end)
wrap(io, "open", function(path, mode)
  mode = tostring(mode or "r")
  if raw.find(mode, "[wa+]") then use("write", path) end
  if raw.find(mode, "[r+]") then use("read", path) end
end)
wrap(package, "searchpath", function() note "unlisted" end)

runtime.note, runtime.use, runtime.wrap = note, use, wrap
