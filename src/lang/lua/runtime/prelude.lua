-- What every Lua modulefile needs. It runs for each command, so the other parts of the
-- runtime wait until a name is not found.
local runtime = ...
local is_verb, is_overdue, listing_part = runtime.is_verb, runtime.is_overdue, runtime.part_with

-- `raw` holds Lua's own functions, which the other parts wrap. `supplied` holds the globals that
-- those parts have made, and `from_site` the names of those that SitePackage.lua has made.
-- `dispatch` is set by rmod, to a function that serves the running file.
local raw, verbs, supplied, from_site = { pcall = pcall, stderr = io.stderr }, {}, {}, {}
runtime.raw, runtime.verbs, runtime.supplied, runtime.from_site = raw, verbs, supplied, from_site
local is_for_site = {}
runtime.packages, runtime.is_for_site = {}, is_for_site

-- The functions that take a message's key in a table, and what the site's hook knows them as.
local message_kinds = {
  LmodError = "lmoderror", LmodMessage = "lmodmessage", LmodSystemError = "lmoderror",
  LmodWarning = "lmodwarning",
}

local function verb(name)
  local kind = message_kinds[name]
  verbs[name] = verbs[name] or function(...)
    if not kind or type((...)) ~= "table" then return runtime.dispatch(name, ...) end
    runtime.need "messages"
    return runtime.dispatch(name, runtime.worded(kind, ...))
  end
  return verbs[name]
end

-- A part may be loaded late, so it must not replace a global that the site has made by then.
local for_parts = setmetatable({}, { __index = _G, __newindex = function(_, name, value)
  supplied[name] = value
  if rawget(_G, name) == nil then _G[name] = value end
end })

local is_loaded = {}
local function need(part)
  if is_loaded[part] then return end
  is_loaded[part] = true
  for _, name in ipairs(runtime.names_in(part, "Site globals")) do is_for_site[name] = true end
  runtime.compile(part, for_parts)(runtime, verb)
end
runtime.need = need

-- Takes functions away until the part that wraps them is loaded.
local part_with = {}
local function withhold(part, library, ...)
  for _, name in ipairs { ... } do
    raw[name], library[name], part_with[name] = library[name], nil, part
  end
end
withhold("patterns", string, "find", "match", "gmatch", "gsub")
withhold("observed", io, "open")
withhold("observed", os, "clock", "date", "time", "remove", "rename", "tmpname")
withhold("observed", math, "random")
withhold("observed", package, "searchpath")
withhold("private", io, "lines", "input", "read")
withhold("private", _G, "require", "dofile", "loadfile", "xpcall")

local function load_missing(library, name, prefix)
  if type(name) ~= "string" then return nil end
  local part = part_with[name] or listing_part("Globals", prefix .. name)
    or listing_part("Site globals", prefix .. name)
  if part then need(part) end
  return rawget(library, name)
end
for _, library_name in ipairs { "io", "math", "os", "package", "string" } do
  local library, prefix = _G[library_name], library_name .. "."
  setmetatable(library, { __index = function(_, name) return load_missing(library, name, prefix) end })
end
setmetatable(_G, { __index = function(globals, name)
  if type(name) ~= "string" or not is_verb(name) then return load_missing(globals, name, "") end
  globals[name] = verb(name)
  return verbs[name]
end })

os.getenv, os.execute, os.exit = verb "os.getenv", verb "os.execute", verb "os.exit"
-- The real stdout is evaluated by the user's shell, so streams.lua puts its own in their place.
io.stdout, io.stderr, io.write, io.output, io.close, io.popen, print = nil
package.path, package.cpath = runtime.search_path, ""
unpack, loadstring = table.unpack, load

-- No handler may outlive the limit on work.
local function unless_overdue(...)
  if is_overdue() then error("stopped", 0) end
  return ...
end
function pcall(...) return unless_overdue(raw.pcall(...)) end

-- Each file has globals of its own, and finds all others here. In a modulefile `load` loads a module.
local sandbox = setmetatable({ load = verb "load_module" }, { __index = _G })
runtime.sandbox = sandbox

-- rmod reads a plain file itself, unless other code has replaced a function that such files call.
function runtime.has_usual_functions()
  local names = runtime.plain_names
  for index = 1, #names do
    local name = names[index]
    if sandbox[name] ~= verbs[name == "load" and "load_module" or name] then return false end
  end
  return true
end

-- Through these a file could change the next, so it gets its own: a view, or one from private.lua.
local own = {
  io = "view", lfs = "view", math = "view", os = "view", package = "copy", posix = "view",
  string = "view", table = "view", utf8 = "view",
  _G = "made", dofile = "made", getmetatable = "made", loadfile = "made", loadstring = "made",
  require = "made",
}
runtime.own = own

-- For each name, the globals of the file that last assigned it or reported it to rmod.
local known_to, per_file = {}, { is_rmods = true }
function per_file.__newindex(globals, name, value)
  known_to[name] = globals
  rawset(globals, name, value)
end
function per_file.__index(globals, name)
  local value = sandbox[name]
  if is_for_site[name] and not from_site[name] then value = nil end
  if value ~= nil and value == verbs[name] then
    rawset(globals, name, value) -- Files call the same few functions again and again.
  elseif own[name] == "view" then
    value = setmetatable({}, { __index = value, is_rmods = true })
    rawset(globals, name, value)
  elseif own[name] then
    need "private"
    value = runtime.make_own[name](globals)
    rawset(globals, name, value)
  elseif (value == nil or from_site[name]) and name and known_to[name] ~= globals then
    known_to[name] = globals
    runtime.dispatch(from_site[name] and "site global" or "undefined global")
  end
  return value
end

-- The globals of each running file, which is known by its `dispatch`.
runtime.globals_of = setmetatable({}, { __mode = "k" })
function runtime.new_globals()
  local globals = setmetatable({}, per_file)
  runtime.globals_of[runtime.dispatch] = globals
  return globals
end
