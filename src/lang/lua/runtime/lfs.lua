-- LuaFileSystem.
-- Globals: lfs
-- Packages: lfs
local runtime, verb = ...
runtime.need "partial"

local function attributes(request)
  return function(path, name)
    local record, message = runtime.dispatch(request, path)
    if not record then return nil, message end
    if type(name) == "string" then return record[name] end
    return record
  end
end

local library = { attributes = attributes "stat", symlinkattributes = attributes "lstat" }
library.mkdir = verb "mkdir"
function library.rmdir(path) return os.remove(path) end
function library.currentdir() return realpath(".") end

-- The second value is the directory as an object, with which a caller may step through it too.
function library.dir(path)
  local names, index = assert(runtime.dispatch("dir", path)), 0
  local function next_name()
    index = index + 1
    return names[index]
  end
  return next_name, { next = next_name, close = function() index = #names end }
end

function library.touch(path)
  local file = io.open(path, "a")
  return file and file:close()
end

runtime.packages.lfs = runtime.partial_library("lfs", library)
lfs = library
