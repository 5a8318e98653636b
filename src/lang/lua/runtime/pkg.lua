-- The Pkg classes, with which a modulefile works out where its software is, and describes it.
-- Globals: Pkg
-- Site globals: PkgBase SITE_PACKAGE_ROOT
-- Packages: Pkg PkgBase PkgTACC
local runtime = ...

SITE_PACKAGE_ROOT = os.getenv("SITE_PACKAGE_ROOT") or "/opt/apps"

-- PkgBase. A site's own class reads the fields that start with an underscore.

local base = {}
function base.build(class_name) return require(class_name):create() end
function base.pkgBaseName() return "PkgBase" end
function base:pkgName() return self._pkgName end
function base:pkgDisplayName() return self._display_name end
function base:pkgVersion() return self._pkgVersion end
function base:pkgBase() return self._pkgBase end

function base:new(facts)
  local made = setmetatable({}, { __index = self })
  for key, value in pairs(facts) do made[key] = value end
  made._pkgName, made._pkgVersion, made._pkgNameVer = myModuleName(), myModuleVersion(), myModuleFullName()
  made._display_name = made.display_name or made._pkgName
  made._pkgRoot = made.pkgRoot or SITE_PACKAGE_ROOT
  made._pkgBase = made:_build_pkgBase(made.level or 0)
  made:setPkgInfo()
  return made
end

function base:setPkgInfo()
  whatis("Name: " .. self:pkgDisplayName())
  whatis("Version: " .. self:pkgVersion())
  for _, key in ipairs { "Category", "Description", "URL", "Keywords", "License" } do
    if type(self[key]) == "string" then whatis(key .. ": " .. self[key]) end
  end
  if self.help then help(self.help, "\nVersion " .. self:pkgVersion() .. "\n") end
end

local SUBDIRECTORIES = { BIN = "bin", DIR = "", DOC = "doc", INC = "include", LIB = "lib", MAN = "man" }
local SEARCH_PATHS = { BIN = "PATH", MAN = "MANPATH" }

function base:setStandardPaths(...)
  local prefix = (hook.apply("SiteName") .. "_" .. self:pkgDisplayName() .. "_"):upper()
  for _, given in ipairs { ... } do
    local kind = given:upper()
    if not SUBDIRECTORIES[kind] then LmodError("setStandardPaths does not know ", given) end
    local path = pathJoin(self:pkgBase(), SUBDIRECTORIES[kind])
    setenv(prefix .. kind, path)
    if SEARCH_PATHS[kind] then prepend_path(SEARCH_PATHS[kind], path) end
  end
end

-- Pkg, whose software lies under the names of its compiler and its MPI.

local standard = inheritsFrom(base)
function standard.name() return "Pkg" end

-- The modules above this one in the hierarchy, with the outermost first.
local function outer_modules(made, level)
  local outer = {}
  for index, name in ipairs(hierarchyA(made._pkgNameVer, level)) do outer[level + 1 - index] = name end
  return outer
end

function standard:_build_pkgBase(level)
  local path = self._pkgRoot
  for _, name in ipairs(outer_modules(self, level)) do
    path = pathJoin(path, (name:gsub("[/.]", { ["/"] = "-", ["."] = "_" })))
  end
  return pathJoin(path, self._pkgNameVer)
end

function standard:moduleDir()
  local level = self.level or 0
  local kind = level == 0 and "Compiler" or level == 1 and "MPI"
  local version = self._pkgVersion:match(("%d+%."):rep((self.digit_rule or 2) - 1) .. "%d+")
  local outer = table.concat(outer_modules(self, level), "/")
  return pathJoin(os.getenv("MODULEPATH_ROOT"), kind, outer, self._pkgName, version)
end

-- PkgTACC, whose software lies beside the directory of its modulefiles.

local beside = inheritsFrom(base)
function beside.name() return "PkgTACC" end
function beside:_build_pkgBase() return pathJoin(myFileName():match("(.*)/modulefile"), self._pkgNameVer) end

runtime.packages.PkgBase, runtime.packages.Pkg, runtime.packages.PkgTACC = base, standard, beside
PkgBase, Pkg = base, standard:create()
