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
  if not inputs[runtime.dispatch] then note "unlisted" end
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

-- A package runs only once, so rmod keeps its effects for each file that requires it later.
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

runtime.make_own = {
  _G = function(globals) return globals end,
  dofile = function(globals)
    return function(path) return include(path, globals) end
  end,
  loadstring = function(globals)
    return function(text, name, mode, env) return load(text, name, mode, env or globals) end
  end,
  require = function(globals)
    return function(name)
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
