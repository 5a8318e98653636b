# shellcheck shell=bash
# What every bash session of the tests starts with.

eval "$(rmod init bash)"

# Prints each variable as NAME=VALUE.
show() {
  local name
  for name; do
    echo "$name=${!name-<unset>}"
  done
}

loaded() {
  echo "[${LOADEDMODULES-}]"
}

# Prints all that a module can change: variables, aliases and functions.
snapshot() {
  /usr/bin/env -0 | /usr/bin/sort -z | /usr/bin/tr '\0' '\n' | /usr/bin/grep -av '^_='
  alias
  declare -f
}

# Prints what a command says. It adds a complaint unless the command failed with status 1 and changed nothing.
fails() {
  local before
  before=$(snapshot)
  "$@" 2>&1
  local status=$?
  [ $status = 1 ] || echo "status $status from $*"
  [ "$before" = "$(snapshot)" ] || echo "$* changed the shell"
}
