-- What Lmod's own interpreter has, and rmod's does not. A site may require or name any of it, and
-- only its use is an error.
-- Site globals: Avail Category CollectionLst Disable GIT_VERSION GetDefault Help Keyword LastError
-- Site globals: List MCPQ MainControl Overview Purge_Usr Refresh Reset Restore Save SaveList
-- Site globals: SearchCmd Show ShowCmdA ShowCmdStr ShowCmdTbl SpiderCmd TableList Update Whatis
-- Site globals: activateWarning adminA ancient cmdDir colorizePropA coroutine deactivateWarning
-- Site globals: debug decorateModule dynamic_shell findAdminFn getMT getModuleRCT getStatusFlag
-- Site globals: haveWarnings hub isMarked loadModuleFile locatePkg mcpStack mergeEnvVars pager
-- Site globals: paired2pathT parseVersionParts readAdmin regular_cmp runTCLprog
-- Site globals: sandbox_set_os_exit save_set_env setStatusFlag shortLifeCache tracing_msg
-- Site globals: turn_off_stdio turn_on_stdio unload_internal unload_usr_internal usrCacheDir
-- Packages: BaseShell Cache ColumnTable Configuration DirTree Exec Hub LocationT MRC MainControl
-- Packages: ModuleA Optiks Options ReadLmodRC Spider Timer Var base64 term
local runtime = ...
runtime.need "partial"

local function stand_in(name)
  local function refuse() runtime.refuse(name) end
  local function refuse_member(_, key) runtime.refuse(name .. "." .. tostring(key)) end
  local made = setmetatable({}, {
    __index = refuse_member, __newindex = refuse_member, __call = refuse, __pairs = refuse,
  })
  runtime.stand_ins[made] = name
  return made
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
