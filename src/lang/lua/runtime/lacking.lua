-- What Lmod's own interpreter has, and rmod's does not. A site may require or name any of it, and
-- only its use is an error.
-- Site globals: Avail Category CollectionLst Disable GIT_VERSION GetDefault Help Keyword List MCPQ
-- Site globals: MainControl Overview Refresh Reset Restore Save SaveList SearchCmd Show SpiderCmd
-- Site globals: TableList Update Whatis activateWarning adminA ancient cmdDir coroutine
-- Site globals: deactivateWarning debug getMT getModuleRCT haveWarnings hub mcpStack readAdmin
-- Site globals: runTCLprog setStatusFlag shortLifeCache unload_internal unload_usr_internal
-- Site globals: usrCacheDir
-- Packages: BaseShell Cache ColumnTable Configuration DirTree Exec Hub LocationT MRC MainControl
-- Packages: ModuleA Optiks Options ReadLmodRC Spider Timer Var base64 term
local runtime = ...
runtime.need "partial"

local function stand_in(name)
  local function refuse() runtime.refuse(name) end
  local function refuse_member(_, key) runtime.refuse(name .. "." .. tostring(key)) end
  return setmetatable({}, { __index = refuse_member, __newindex = refuse_member, __call = refuse, __pairs = refuse })
end

-- Site code uses these to find its own directory, and to say where it has failed.
debug = runtime.partial_library("debug", {
  getinfo = function(level)
    if type(level) ~= "number" then runtime.refuse "debug.getinfo for a function" end
    local source, line = runtime.frame_at(level + 1)
    return source and { source = source, short_src = source:sub(2), currentline = line or -1 }
  end,
  traceback = function(message) return message or "" end,
})

for _, name in ipairs(runtime.names_in("lacking", "Site globals")) do _ENV[name] = stand_in(name) end
for _, name in ipairs(runtime.names_in("lacking", "Packages")) do runtime.packages[name] = stand_in(name) end
