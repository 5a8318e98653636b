-- luaposix. Each function is in a package such as `posix.unistd`, and in `posix` itself, where
-- some keep an older form.
-- Globals: posix
-- Packages: posix posix.dirent posix.errno posix.fcntl posix.fnmatch posix.glob posix.grp
-- Packages: posix.libgen posix.pwd posix.signal posix.stdio posix.stdlib posix.sys.resource
-- Packages: posix.sys.socket posix.sys.stat posix.sys.statvfs posix.sys.time posix.sys.utsname
-- Packages: posix.sys.wait posix.syslog posix.time posix.unistd
local runtime = ...
runtime.need "partial"

-- The other parts fill these in, when a member is first looked for.
local flat = { version = "posix for Lua 5.4 / rmod" }
local groups = { [""] = flat }
runtime.posix = groups

-- Puts functions and constants in one package, and in `posix` unless that has an older form.
function runtime.add_to_posix(group, members)
  for name, member in pairs(members) do
    groups[group][name] = member
    if rawget(flat, name) == nil then flat[name] = member end
  end
end

local function finder(library_name)
  return function(library, name)
    for _, part in ipairs { "posix_system", "posix_files", "posix_users" } do
      runtime.need(part)
      if rawget(library, name) ~= nil then return rawget(library, name) end
    end
    return library == flat and groups[name] or runtime.lacking_member(library_name, name)
  end
end
runtime.packages.posix = setmetatable(flat, { __index = finder "posix" })

groups.sys = {}
for _, group in ipairs {
  "dirent", "errno", "fcntl", "fnmatch", "glob", "grp", "libgen", "pwd", "signal", "stdio", "stdlib",
  "sys.resource", "sys.socket", "sys.stat", "sys.statvfs", "sys.time", "sys.utsname", "sys.wait",
  "syslog", "time", "unistd",
} do
  groups[group] = setmetatable({}, { __index = finder("posix." .. group) })
  runtime.packages["posix." .. group] = groups[group]
  if group:sub(1, 4) == "sys." then groups.sys[group:sub(5)] = groups[group] end
end

-- The older functions give a whole record, or else the fields that are named.
function runtime.select_fields(record, ...)
  if not record or select("#", ...) == 0 then return record end
  local values = table.pack(...)
  for index = 1, values.n do values[index] = record[values[index]] end
  return table.unpack(values, 1, values.n)
end

posix = flat
