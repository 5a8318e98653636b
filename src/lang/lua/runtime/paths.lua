-- Lmod's helpers for paths and files.
-- Globals: barefilename dirname extname removeExt splitFileName
-- Site globals: dir_walk exists findInPath find_exec_path isExec path2pathA pathJoin_w_spaces
local runtime = ...

function splitFileName(path)
  if not path then return nil, nil end
  local directory, name = path:match("^(.*/)(.*)$")
  return directory or "./", name or path
end
function dirname(path) return (splitFileName(path)) end
function barefilename(path) return (select(2, splitFileName(path))) end
function extname(path) return path and (path:match("%.[^./]*$") or "") end
function removeExt(path) return path and path:sub(1, #path - #extname(path)) end
pathJoin_w_spaces = pathJoin

function path2pathA(list, separator)
  local paths = {}
  if not list then return paths end
  for path in list:split((separator or ":"):escape()) do
    local repeats_empty = path == "" and paths[#paths] == ""
    if not repeats_empty then paths[#paths + 1] = path_regularize(path) end
  end
  return paths
end

function exists(path) return path ~= nil and (isFile(path) or isDir(path)) end
function isExec(path) return path ~= nil and runtime.dispatch("access", path, "rx") end

local function is_program(path) return runtime.dispatch("access", path, "x") and not isDir(path) end

-- The command may have arguments, which stay behind the program's path.
function find_exec_path(command, directories)
  local program, arguments = (command or ""):trim():match("^([^ ]*)(.*)$")
  if program == "" or program:lower() == "none" then return nil end
  if program:find("/") then return is_program(program) and program .. arguments or nil end
  for directory in (directories or os.getenv("PATH") or ""):split(":") do
    local path = pathJoin(directory, program)
    if is_program(path) then return path .. arguments end
  end
  return nil
end

function findInPath(command, directories)
  local found = find_exec_path(command, directories)
  return found or "unknown_path_for_" .. (command or "unknown"), found ~= nil
end

-- Each step gives a directory, the names of the directories in it, and the names of its files.
function dir_walk(top)
  local waiting, current, directories = { top }, nil, {}
  return function()
    -- The caller may have taken names out of the list, so as to skip them.
    for index = #directories, 1, -1 do waiting[#waiting + 1] = pathJoin(current, directories[index]) end
    current, directories = table.remove(waiting), {}
    if not current then return nil end
    local files = {}
    for _, name in ipairs(runtime.dispatch("dir", current) or {}) do
      if name ~= "." and name ~= ".." then
        table.insert(isDir(pathJoin(current, name)) and directories or files, name)
      end
    end
    return current, directories, files
  end
end
