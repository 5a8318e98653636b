-- Messages that are given by a key, as in LmodError{msg="e_Retired", name="x"}. The texts are the
-- site's own, from the file LMOD_SITE_MSG_FILE or through `i18n`.
-- Packages: i18n
local runtime = ...
runtime.need "partial"

-- For each language, the texts by their keys.
local texts, language = {}, "site"
local i18n = {}

function i18n.set(path, text)
  local its_language, key = path:match("^([^.]*)%.(.*)$")
  texts[its_language] = texts[its_language] or {}
  texts[its_language][key] = text
end

function i18n.load(languages)
  for its_language, by_key in pairs(languages) do
    for key, text in pairs(by_key) do i18n.set(its_language .. "." .. key, text) end
  end
end

function i18n.loadFile(path) i18n.load(assert(loadfile(path))()) end
function i18n.setLocale(chosen) language = chosen end
function i18n.getLocale() return language end

-- A key that has no text stands for itself.
function i18n.translate(key, values)
  local text = (texts[language] or {})[key] or (texts.en or {})[key]
  if type(text) ~= "string" then return key end
  return require("replaceStr")(text, values)
end

local site_file = cosmic:value("LMOD_SITE_MSG_FILE")
if site_file and isFile(site_file) then i18n.loadFile(site_file) end

runtime.packages.i18n = runtime.partial_library("i18n", i18n)
getmetatable(i18n).__call = function(_, ...) return i18n.translate(...) end

-- The text of a message that is given as a table, as the site's hook has left it.
function runtime.worded(kind, message)
  local text = message.literal_msg or message.msg and i18n.translate(message.msg, message)
  if not text then return message end
  return require("Hook").apply("errWarnMsgHook", kind, message.msg, text, message) or text
end
