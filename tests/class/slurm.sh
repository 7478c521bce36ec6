#!/bin/bash
# Starts a one-node Slurm of its own on loopback, grades a class as an array across a scancel, and checks
# that the merged marks equal a single run's. It needs root, and installs Slurm if there is none.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$(realpath "${WARPBOOK_BUILD:-$here/../../build}")
export WARPBOOK=$build/bin/warpbook PATH=$PATH:/usr/sbin
if ((EUID != 0)); then
    echo 'slurm.sh: slurmd needs root.' >&2
    exit 2
fi
if ! command -v slurmctld slurmd munged sbatch | wc -l | grep -qx 4; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends slurm-wlm munge
fi

work=$(mktemp -d)
daemons=()
finish() {
    local status=$?
    ((status == 0)) || tail -n 20 "$work"/*.log "$work"/slurm-*.out || true
    ((${#daemons[@]} < 3)) || timeout 20 scancel --user root || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap finish EXIT
chmod 755 "$work"
cd "$work"

free_port() {
    /usr/bin/python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# With No*InAddrAny the daemons listen at the address of the host's name, which a namespace makes localhost.
as_localhost() {
    exec unshare --uts sh -c 'hostname localhost && exec "$@"' sh "$@"
}

export SLURM_CONF=$work/slurm.conf
mkdir state spool
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4096
PartitionName=all Nodes=localhost Default=YES State=UP
EOF

mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" >munged.log 2>&1 &
daemons+=($!)
timeout 60 sh -c 'until [ -S munge.socket ]; do sleep 0.2; done'
as_localhost slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
as_localhost slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
timeout 120 sh -c 'until sinfo --noheader --format=%t | grep -qx idle; do sleep 1; done'

/usr/bin/python3 "$here/whole_class.py" --warpbook "$WARPBOOK" --students 9 --exercises 2 --generate-only --keep "$work"
options=(class --assignment lab.yaml --gpu=off --max-instructions=3000000)
submit=(sbatch --parsable --array=1-3 "$build/share/warpbook/classroom/grade.sbatch" merged "${options[@]}")
# The first array ends as at a time limit, with a signal to every process.
array=$("${submit[@]}")
timeout 600 sh -c 'until ls merged/shard-*/verdicts/*.json >/dev/null 2>&1; do sleep 0.2; done'
scancel "$array"
array=$("${submit[0]}" --dependency="afterany:$array" "${submit[@]:1}")
# shellcheck disable=SC2016 # the job's shell expands it
timeout 1800 sbatch --wait --dependency="afterany:$array" --wrap '"$WARPBOOK" merge merged/shard-* --out merged'
"$WARPBOOK" grade "${options[@]}" --out single

for output in grades.csv review.csv results.json junit.xml; do
    cmp "single/$output" "merged/$output"
done
echo "$(sinfo --version): three shards, cancelled, resumed and merged, equal a single run."
