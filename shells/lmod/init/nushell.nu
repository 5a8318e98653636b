# Defines `lmod-module` and its companions for nushell, in which `module` is a keyword. `source` or
# `use` this file by its path.

const file = path self

def program [name: string] {
    $file | path expand | path dirname --num-levels 2 | path join libexec $name
}

# nushell cannot evaluate text, so rmod gives it the changes as JSON.
def --env apply [reply: string] {
    let changes = $reply | from json
    if not $changes.ok {
        error make --unspanned {msg: "the module command failed"}
    }
    for change in ($changes.env | transpose name value) {
        if $change.value == null {
            hide-env --ignore-errors $change.name
        } else if $change.name == "PATH" {
            $env.PATH = $change.value | split row ":"
        } else {
            load-env {$change.name: $change.value}
        }
    }
}

# Runs one of Lmod's programs, and applies what it prints. A failure is told in that JSON.
def --env call [name: string, words: list] {
    let done = ^(program $name) ...$words | complete
    print --stderr --no-newline $done.stderr
    apply $done.stdout
}

export-env {
    let home = $file | path expand | path dirname --num-levels 2
    $env.LMOD_ROOT = $env.LMOD_ROOT? | default ($home | path dirname)
    $env.LMOD_PKG = $home
    $env.MODULESHOME = $home
    $env.LMOD_DIR = $home | path join libexec
    $env.LMOD_CMD = $home | path join libexec lmod
    $env.LMOD_VERSION = @VERSION@
}

# Load, unload and list environment modules.
export def --env --wrapped lmod-module [...words] {
    call lmod [json ...$words]
}

# List, load or unload environment modules, as `ml` does.
export def --env --wrapped lmod-ml [...words] {
    let expanded = ^(program ml_cmd) --as-json ...$words | from json
    call lmod [json ...$expanded]
}

# Forget which modules are loaded.
export def --env lmod-clear-mt [] {
    call clearLMOD_cmd [--shell json --simple]
}

# Unload all modules, and remove the variables of the module tool.
export def --env --wrapped lmod-clear [...options] {
    call lmod [json --force purge]
    call clearLMOD_cmd [--shell json --full ...$options]
}
