-- The functions that run other code or hold state, in versions that keep one file from another.
local runtime = ...
runtime.need "observed"
local raw, passed_on, sandbox = runtime.raw, runtime.passed_on, runtime.sandbox
local note, use, wrap = runtime.note, runtime.use, runtime.wrap

-- Each file has its own default input, which starts as rmod's stdin.
local inputs = setmetatable({}, { __mode = "k" })
function io.input(file)
  if type(file) == "string" then file = assert(io.open(file)) end
  inputs[runtime.dispatch] = file or inputs[runtime.dispatch]
  if not inputs[runtime.dispatch] then
    note "unlisted"
    raw.stderr:write(runtime.dispatch "prompt")
  end
  return inputs[runtime.dispatch] or io.stdin
end
function io.read(...) return io.input():read(...) end
function io.lines(path, ...)
  if path == nil then return io.input():lines(...) end
  use("read", path)
  return passed_on("lines", raw.pcall(raw.lines, path, ...))
end

-- The handler runs once the error has left `pcall`, so it too is held to the limit on work.
function xpcall(action, handler, ...)
  local function handled(ok, ...)
    if ok then return ok, ... end
    return false, handler(...)
  end
  return handled(pcall(action, ...))
end

wrap(_G, "loadfile", function(path) use("include", path) end)

-- Runs a file as code, with the given globals.
local function include(path, globals)
  local chunk, message = loadfile(path, "bt", globals)
  if not chunk then error(message, 0) end
  return chunk()
end
function dofile(path) return include(path, _G) end

-- A file of one of these names comes before rmod's package, since Lmod has not loaded its own yet.
local gives_way = { base64 = true, json = true, PkgTACC = true }

-- Lmod's packages are made when they are first required.
setmetatable(package.preload, { __index = function(preload, name)
  local part = type(name) == "string" and runtime.part_with("Packages", name)
  if not part or gives_way[name] and raw.searchpath(name, package.path) then return nil end
  preload[name] = function()
    runtime.need(part)
    return runtime.packages[name]
  end
  return preload[name]
end })

-- A package of the site's runs only once, so rmod keeps its effects for each file that requires it.
local function required(name, search_path)
  local usual_path = package.path
  package.path = search_path or usual_path
  runtime.reported = {}
  runtime.dispatch "begin package"
  local ok, value, origin = raw.pcall(raw.require, name)
  if search_path then package.path = usual_path end
  if not ok then note "unlisted" end
  if origin ~= ":preload:" then use("include", origin) end
  runtime.dispatch("end package", tostring(name))
  return ok, value, origin
end
function require(name) return passed_on("require", required(name)) end

-- A package may add methods to strings. They serve the file that ran it, known by its `dispatch`.
local string_of = setmetatable({}, { __mode = "k" })
local find_method = getmetatable(string).__index
getmetatable(string).__index = function(library, name)
  local own = string_of[runtime.dispatch]
  return own and rawget(own, name) or find_method(library, name)
end

-- Code from `loadfile` or `require` has the globals of the file, but there `load` is Lua's own.
-- It also sees the globals that are for site code.
local function for_library(globals)
  string_of[runtime.dispatch] = globals.string
  local meta = { __newindex = globals, is_rmods = true }
  function meta.__index(_, name)
    local value = globals[name]
    if value == nil and runtime.is_for_site[name] then return _G[name] end
    return value
  end
  return setmetatable({ load = globals.loadstring }, meta)
end

-- The function that makes a package for one file, and its origin. A shared package has neither.
local function find_own_package(name, globals)
  if type(name) ~= "string" or package.loaded[name] then return end
  local preloaded = globals.package.preload[name]
  if preloaded ~= package.preload[name] then return preloaded, ":preload:" end
  local path = (not preloaded or gives_way[name]) and raw.searchpath(name, globals.package.path)
  if not path then return end
  local chunk, message = loadfile(path, "bt", for_library(globals))
  if not chunk then error(message, 0) end
  return chunk, path
end

local function view(shared) return setmetatable({}, { __index = shared, is_rmods = true }) end

runtime.make_own = {
  _G = function(globals) return globals end,
  dofile = function(globals)
    return function(path) return include(path, globals) end
  end,
  loadfile = function(globals)
    return function(path, mode, env) return loadfile(path, mode, env or for_library(globals)) end
  end,
  loadstring = function(globals)
    return function(text, name, mode, env) return load(text, name, mode, env or globals) end
  end,
  package = function()
    local own = view(sandbox.package)
    own.loaded, own.preload = view(package.loaded), view(package.preload)
    return own
  end,
  require = function(globals)
    local loaded = globals.package.loaded
    return function(name)
      if rawget(loaded, name) then return loaded[name] end
      local make, path = find_own_package(name, globals)
      if make then
        local made = make(name, path)
        if made ~= nil then loaded[name] = made end
        if loaded[name] == nil then loaded[name] = true end
        return loaded[name], path
      end
      local ok, value, origin = required(name, rawget(globals.package, "path"))
      if ok and runtime.own[name] and rawequal(value, sandbox[name]) then value = globals[name] end
      return passed_on("require", ok, value, origin)
    end
  end,
  -- The metatables of strings, of open files and of rmod's own tables lead to what all files share.
  getmetatable = function(globals)
    local of_strings = { __index = globals.string }
    return function(value)
      if type(value) == "string" then return of_strings end
      local meta = getmetatable(value)
      local is_shared = type(value) == "userdata" or type(meta) == "table" and rawget(meta, "is_rmods")
      if is_shared then return nil end
      return meta
    end
  end,
}
