depends_on("tool")
append_path("LUA_PATH", "/opt/library/?.lua", ";")
prepend_path { "PATH", "/opt/library/bin", priority = 10 }
set_shell_function("greet", "echo hello", "echo hello")
-- Long enough for the state to be compressed.
setenv("FLAGS", string.rep("-O2 ", 1000))
