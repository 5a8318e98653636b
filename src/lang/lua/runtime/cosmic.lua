-- Lmod's settings, as site code reads and changes them.
-- Globals: cosmic
local function nothing() end

local assigned = {}
cosmic = { init = nothing }
function cosmic:value(name) return assigned[name] or os.getenv(name) end
function cosmic:assign(name, value) assigned[name] = value end
