-- Lmod's small general helpers: for tables, classes, globals, names and the clock.
-- Globals: declare epoch isDefined isNotDefined pairsByKeys
-- Site globals: LuaV ModulePath argsPack build_fullName deepcopy extractFullName extractVersion
-- Site globals: inheritsFrom pack versionPrefixMatch
-- Packages: Stack replaceStr
local runtime = ...

LuaV, ModulePath = "5.4", "MODULEPATH"
pack, argsPack = table.pack, table.pack

function pairsByKeys(items, order)
  local keys, index = {}, 0
  for key in pairs(items) do keys[#keys + 1] = key end
  table.sort(keys, order)
  return function()
    index = index + 1
    return keys[index], items[keys[index]]
  end
end

local function copy(value)
  if type(value) ~= "table" then return value end
  local made = {}
  for key, item in next, value do made[key] = key == "__index" and item or copy(item) end
  return setmetatable(made, getmetatable(value))
end
deepcopy = copy

function inheritsFrom(parent)
  local class = setmetatable({}, parent and { __index = parent })
  function class.create() return setmetatable({}, { __index = class }) end
  return class
end

function isDefined(name) return _G[name] ~= nil end
function isNotDefined(name) return _G[name] == nil end
function declare(name, value) _G[name] = value or false end

function epoch()
  local seconds, nanoseconds = runtime.dispatch "now"
  return seconds + nanoseconds // 1000 / 1e6
end

-- The names of modules

function build_fullName(name, version) return version and name .. "/" .. version or name end

local function without_start(text, start)
  if text:sub(1, #start) ~= start then return text end
  return text:match("^/*(.*)$", #start + 1)
end

function extractVersion(full_name, name)
  local version = without_start(full_name, name)
  return version ~= "" and version
end

function extractFullName(tree, path) return (without_start(path, tree):gsub("%.lua$", "")) end

-- Whether a version starts with whole parts that were asked for, as 1.2.3 does with 1.2.
function versionPrefixMatch(asked, version)
  if not asked or not version or version:sub(1, #asked) ~= asked then return false end
  return not version:find("^%w", #asked + 1)
end

-- Packages

local Stack = {}
function Stack.new() return setmetatable({ items = {} }, { __index = Stack }) end
function Stack:push(item) table.insert(self.items, item) end
function Stack:pop()
  assert(#self.items > 0, "the stack is empty")
  return table.remove(self.items)
end
runtime.packages.Stack = Stack

-- Fills in each %{name}, unless another % stands before it.
function runtime.packages.replaceStr(text, values)
  return (text:gsub("(%%?)%%{%s*(.-)%s*}", function(escape, name)
    return escape == "" and tostring((values or {})[name]) or nil
  end))
end
