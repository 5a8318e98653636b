-- FrameStk, the stack of the modules that are being read, and MName, a module's name as an object.
-- Globals: FrameStk MName
-- Packages: FrameStk MName
local runtime = ...
runtime.need "partial"
local function ask(name, ...) return runtime.dispatch(name, ...) end

local frames = runtime.partial_object("FrameStk", {})
local names = runtime.partial_object("MName", {})
local name_meta = { __index = names }

local function name_of(entry) return setmetatable({ asked = entry.userName, entry = entry }, name_meta) end

-- The module at a level of the stack, or nil. Level 1 is the innermost.
local function frame(level)
  local full_name, name, version, file, user_name, original_name, depth = ask("frame", level)
  return full_name and {
    fullName = full_name, sn = name, version = version, fn = file, userName = user_name,
    origUserName = original_name, stackDepth = depth,
  }
end

-- FrameStk

function frames.singleton() return frames end
function frames.stackDepth() return ask "depth" end
function frames.count() return ask "depth" + 1 end
function frames.atTop() return ask "depth" == 1 end
function frames.empty() return ask "depth" == 0 end

function frames.mt()
  runtime.need "module_table"
  return runtime.module_table
end
function frames.origMT() return MT:singleton() end

function frames.mname()
  local entry = frame(1)
  return entry ~= nil and name_of(entry)
end

function frames.traceBack()
  local list = {}
  for level = 1, ask "depth" do list[level] = name_of(frame(level)) end
  return list
end

-- MName

-- The kind says where the name is looked up: "mt" among the loaded modules, or "load" on MODULEPATH.
function names:new(kind, asked, action)
  if kind ~= "mt" and kind ~= "load" then runtime.refuse(("MName of the kind %s"):format(kind)) end
  if action and action ~= "match" then runtime.refuse(("MName with the action %s"):format(action)) end
  asked = (asked or ""):trim():gsub("/+$", ""):gsub("%.lua$", "")
  return setmetatable({ kind = kind, asked = asked, entry = false }, name_meta)
end

function names:buildA(kind, list)
  local built = {}
  for index, item in ipairs(list) do
    built[index] = type(item) == "string" and self:new(kind, item) or item
  end
  return built
end

-- What the name stands for. It is looked up only if the site asks.
local function entry_of(name)
  if not name.entry and name.kind == "load" then
    name.entry = ask("find", name.asked) or {}
  elseif not name.entry then
    local short = frames.mt():lookup_w_userName(name.asked)
    name.entry = short and ask("modules", "now", short)[1] or {}
  end
  return name.entry
end

for _, key in ipairs { "sn", "fullName", "version", "fn", "origUserName" } do
  names[key] = function(self) return entry_of(self)[key] or false end
end
for _, key in ipairs { "sn", "fullName", "version", "fn", "userName" } do
  frames[key] = function() return (frame(1) or {})[key] or false end
end

function names:userName() return self.asked end
function names:show() return '"' .. self.asked .. '"' end
function names:valid() return self:fn() end
function names:stackDepth() return entry_of(self).stackDepth or 0 end
function names:ref_count() return entry_of(self).ref_count end
function names:isloaded() return isloaded(self.asked) end
function names:isPending() return frames.mt():have(self:sn(), "pending") end

local function standing(name)
  if not name:fn() then return "normal", "none" end
  return ask("standing", name:sn(), name:fullName(), name:fn())
end
function names:moduleKindT() return { kind = (standing(self)) } end
function names:isVisible() return standing(self) == "normal" end
function names:defaultKind() return (select(2, standing(self))) end

runtime.packages.FrameStk, runtime.packages.MName = frames, names
FrameStk, MName = frames, names
