# shellcheck shell=sh
# Runs a rank's program in a shared container. The arguments are the roster, the rank's process, the
# number of ranks on the node, and the program. `ranks/roster.rs` says what the roster is for.
rmod_roster=$1 rmod_rank=$2 rmod_ranks=$3
shift 3
echo inside 2>/dev/null >"$rmod_roster/$rmod_rank"
[ "${APPTAINER_SHARENS_MASTER-}" ] || exec "$@"
(exec "$@")
rmod_status=$?
# The others enter through this process, so it stays until they are inside or gone.
exec 2>/dev/null
echo >"$rmod_roster/closed"
set -- "$rmod_roster"/[0-9]*
for rmod_file; do
  [ "${rmod_file##*/}" != "$rmod_rank" ] || continue
  while [ ! -s "$rmod_file" ] && kill -0 "${rmod_file##*/}"; do sleep 0.05; done
done
[ $# != "$rmod_ranks" ] || rm -r "$rmod_roster"
exit $rmod_status
