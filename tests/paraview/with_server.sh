#!/bin/bash
# In a new network namespace: with_server.sh PROGRAMS RANKS SCRIPT [ARGUMENTS]
# Starts a pvserver, and runs the script with the port as its last argument.
set -eu
programs=$1 ranks=$2 port=11111
shift 2

ip link set lo up
mpiexec -n "$ranks" "$programs/pvserver" --dr --server-port=$port &
server=$!
trap 'kill $server' ERR
# The client tries for a minute, and the server ends when it has gone.
"$programs/pvpython" --dr "$@" $port
wait $server
