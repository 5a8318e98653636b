-- Tells the audit whether a call in the site's code would meet something that rmod lacks.
local runtime = ...
for _, part in ipairs { "private", "frames", "module_table", "lacking" } do runtime.need(part) end
local packages = runtime.packages

-- What these members give, of whichever object. A hook's argument has `mname` and `mt` too.
local objects = { mname = packages.MName, mt = runtime.module_table, origMT = runtime.module_table }

local function member_of(object, name)
  if object == packages.MT and name == "singleton" then return runtime.module_table end
  local member = object[name]
  if name == "singleton" or name == "new" and object == packages.MName then return object end
  return objects[name] or member
end

local function follow(value, members)
  for _, name in ipairs(members) do
    if type(value) == "table" then value = member_of(value, name) else value = objects[name] end
  end
  return value
end

local function rmods_package(name)
  local make = package.preload[name]
  return runtime.part_with("Packages", name) and make and make()
end

-- The site's file for a package. A package of rmod's own has none.
function runtime.file_of_package(name)
  if package.preload[name] then return nil end
  return (runtime.raw.searchpath(name, package.path))
end

-- The name of what is lacking, for a call that starts from a global, from a package or from neither.
function runtime.gap(global, package_name, members)
  local start
  if package_name then
    local is_found = package.loaded[package_name] or package.preload[package_name]
      or runtime.raw.searchpath(package_name, package.path)
    if not is_found then return "the package " .. package_name end
    -- To require a package is not yet to use it.
    start = #members > 0 and rmods_package(package_name)
  elseif global and _G[global] == runtime.supplied[global] then
    start = _G[global]
  end
  local is_reached, found = pcall(follow, start, members)
  if is_reached then return runtime.stand_ins[found] end
  return tostring(found):match("rmod does not have (.*)")
end
