-- The modulefile functions that need little from rmod, and so are written in Lua.
-- Globals: UUIDString atleast atmost between hierarchyA is_spider latest myConfig
-- Globals: myModuleUsrAndAliasName protected_getenv
local runtime = ...

-- The names of the directories above the file's own name, each with as many parts as `name` has.
function hierarchyA(name, levels)
  local own = path_regularize(name:gsub("%.lua$", ""))
  local depth = select(2, own:gsub("/", "")) + 1
  local path = myFileName():gsub("%.lua$", "")
  if path:sub(-#own) == own then path = path:sub(1, -#own - 1) end
  local parts, names = {}, {}
  for part in path:gmatch("[^/]+") do parts[#parts + 1] = part end
  for level = 1, levels do
    local last = #parts - (level - 1) * depth
    names[level] = table.concat(parts, "/", math.max(last - depth + 1, 1), last)
  end
  return names
end

-- Requests

-- To Lmod a bound is one version and no more, so 3.0.1 lies above 3.0. A `<` leaves the bound out.
function between(name, low, high)
  if not low and not high then return name end
  local start, start_marks = tostring(low or ""):gsub("[<>]", "")
  local finish, finish_marks = tostring(high or ""):gsub("<", "")
  if start_marks > 0 then start = ">" .. start end
  if finish ~= "" then finish = (finish_marks > 0 and "<" or "=") .. finish end
  return name .. "@" .. start .. ":" .. finish
end
function atleast(name, low) return between(name, low) end
function atmost(name, high) return between(name, nil, high) end
function latest(name) return name .. "/latest" end

-- The rest of Lmod's functions

-- The two differ only for a hidden version that was asked for without its dot.
function myModuleUsrAndAliasName()
  local asked = myModuleUsrName()
  return asked, asked == myModuleName() and asked or myModuleFullName()
end

-- In the given modes, an unset variable reads as a default or as its own name.
function protected_getenv(query)
  local name, default = query[1], query[2]
  local value = os.getenv(name or "")
  if value then return value end
  for _, lenient in ipairs(query.modeA or { "show", "checkSyntax" }) do
    if mode() == lenient then return default or "$" .. name end
  end
  return nil
end

function UUIDString(time)
  local date = os.date("%Y_%m_%d_%H_%M_%S", math.floor(time or os.time()))
  return ("%s-%016x"):format(date, math.random(0))
end

function is_spider() return mode() == "spider" end

function myConfig(key)
  if key == "username" then return runtime.dispatch "user name" end
  if key == "shelltype" then return myShellName() end
  if key ~= "usergroups" then return nil end
  local groups = {}
  for group in runtime.dispatch("user groups"):gmatch("%S+") do groups[#groups + 1] = group end
  return groups
end
