-- Lmod's settings, as site code reads and changes them. rmod keeps the values of Lmod's own
-- settings. Any other name is the site's, and its value is kept here, whatever its type.
-- Globals: cosmic
local runtime = ...

local own_values, own_defaults, stage = {}, {}, "D"
cosmic = {}

local function is_lmods(name) return (runtime.dispatch("setting default", name)) end

function cosmic:singleton() return self end

function cosmic:assign(name, value)
  if is_lmods(name) then
    runtime.dispatch("assign setting", name, value)
  else
    own_values[name] = value
  end
end

function cosmic:value(name)
  if own_values[name] ~= nil then return own_values[name] end
  -- lmod_config.lua may have moved the package, so only Lua's own path knows where it is.
  local is_package = name == "LMOD_SITEPACKAGE_LOCATION"
  local package_file = is_package and runtime.raw.searchpath("SitePackage", package.path)
  return package_file or runtime.dispatch("setting", name)
end

function cosmic:get(name, otherwise) return self:value(name) or otherwise end

function cosmic:default(name)
  local is_known, default = runtime.dispatch("setting default", name)
  if is_known then return default end
  return own_defaults[name]
end

function cosmic:changed(name)
  return self:value(name) == self:default(name) and "no" or "yes"
end

local means_no = { [""] = true, ["0"] = true, no = true, off = true }

-- Declares a setting, which a variable of the same name overrides.
function cosmic:init(declaration)
  local name = declaration.name
  local value = declaration.envV or os.getenv(name) or declaration.assignV
  if declaration.yn then
    value = means_no[(value or declaration.yn):lower()] and "no" or "yes"
  elseif value == nil then
    value = declaration.default
  end
  own_defaults[name] = declaration.yn or declaration.default
  self:assign(name, value)
end

function cosmic:set_key(key) stage = key end
function cosmic:get_key() return stage end

setmetatable(cosmic, { __index = function(_, method)
  error(("rmod does not have Lmod's cosmic:%s"):format(method), 2)
end })
