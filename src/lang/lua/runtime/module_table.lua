-- MT, Lmod's table of the modules that are loaded. It holds nothing, and asks rmod each time.
-- Globals: MT
-- Packages: MT
local runtime = ...
runtime.need "partial"
local methods, fields = {}, {}

-- `moment` is "now", or "start" for the modules that were loaded when the command began.
local function entries(self, name) return runtime.dispatch("modules", self.moment, name) end
local function entry(self, name) return name and entries(self, name)[1] or nil end

for method, key in pairs {
  fn = "fn", fullName = "fullName", userName = "userName", version = "version", status = "status",
  stackDepth = "stackDepth", get_ref_count = "ref_count",
} do
  methods[method] = function(self, name) return (entry(self, name) or {})[key] end
end

function methods.name() return "_ModuleTable_" end
function methods:empty() return #entries(self) == 0 end

function methods:exists(name, full_name)
  local found = entry(self, name)
  if not found or not full_name then return found ~= nil end
  return found.status ~= "inactive" and found.fullName == full_name
end

function methods:have(name, status)
  local found = entry(self, name)
  return found ~= nil and (status == "any" or status == found.status)
end

function methods:haveProperty(name, property, value)
  local found = entry(self, name)
  return found and found.propT[property] and found.propT[property][value]
end

function methods:list(kind, status)
  local list = {}
  for _, found in ipairs(entries(self)) do
    local is_listed = found.status ~= "pending" and (status == "any" or status == found.status)
    if not is_listed or kind == "fullName_Meta" and found.stackDepth > 0 then
      -- It is left out.
    elseif kind == "short" or kind == "sn" then
      list[#list + 1] = found.sn
    elseif kind == "both" then
      list[#list + 1] = found.sn
      list[#list + 1] = found.fullName ~= found.sn and found.fullName or nil
    else
      found.name = kind == "userName" and found.userName or found.fullName
      list[#list + 1] = found
    end
  end
  return list
end

function methods:find_possible_sn(asked)
  local name = asked
  while name and not self:exists(name) do name = name:match("^(.*)/") end
  return name ~= nil, name or asked
end

function methods:lookup_w_userName(asked)
  local is_found, name = self:find_possible_sn(asked)
  return is_found and self:fullName(name):sub(1, #asked) == asked and name
end

function methods:getfamily(family)
  if family then return self.family[family] end
  return self.family
end

function methods:modulePathA() return self.mpathA end

local function only_for_own_module(method, change)
  methods[method] = function(_, name, ...)
    if name ~= myModuleName() then error(("rmod has MT:%s only for the module in hand"):format(method), 2) end
    change(...)
  end
end
only_for_own_module("add_property", add_property)
only_for_own_module("remove_property", remove_property)

function fields:mT()
  local by_name = {}
  for _, found in ipairs(entries(self)) do by_name[found.sn] = found end
  return by_name
end

function fields:family()
  local members = {}
  for _, found in ipairs(entries(self)) do
    for _, family in ipairs(found.families) do members[family] = found.sn end
  end
  return members
end

function fields.mpathA()
  local trees = {}
  for tree in (os.getenv("MODULEPATH") or ""):gmatch("[^:]+") do trees[#trees + 1] = tree end
  return trees
end

local meta = {}
function meta:__index(key)
  if fields[key] then return fields[key](self) end
  return methods[key] or runtime.refuse("MT." .. tostring(key))
end
function meta:__pairs() return next, { mT = self.mT, family = self.family, mpathA = self.mpathA } end

runtime.module_table = setmetatable({ moment = "now" }, meta)
runtime.first_module_table = setmetatable({ moment = "start" }, meta)

-- As in Lmod, this one does not follow the command. FrameStk has the table that does.
runtime.packages.MT = runtime.partial_object("MT", {
  singleton = function() return runtime.first_module_table end,
  name = methods.name,
})
MT = runtime.packages.MT
