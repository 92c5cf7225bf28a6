#!/bin/bash
# Tries cluster/train.sbatch, with a requeue and a cancellation, on a real Slurm of one node that it starts and stops
# itself. It needs root and Debian's slurm-wlm, so CI leaves it out. Run it as `make slurm-check`.
set -euo pipefail

scratch=$(mktemp -d)
chmod 755 "$scratch"
export SLURM_CONF=$scratch/slurm.conf MIVA=$PWD/build/bin/miva
trap 'scancel --user root || true; kill $(cat "$scratch"/*.pid) || true; rm -rf "$scratch"' EXIT

head -c 128 /dev/urandom >"$scratch/key"
chmod 600 "$scratch/key"
munged --force --key-file "$scratch/key" --socket "$scratch/munge" --pid-file "$scratch/munge.pid" \
  --log-file "$scratch/munge.log" --seed-file "$scratch/seed"
cat >"$SLURM_CONF" <<END
ClusterName=check
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$scratch/munge,cred_expire=10
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2
NodeName=localhost CPUs=4
PartitionName=all Nodes=localhost Default=YES
END
slurmctld
slurmd -N localhost

wait_until() {
  for _ in $(seq 600); do
    if eval "$1"; then return; fi
    sleep 1
  done
  echo "never happened: $1" >&2
  tail -n 30 "$scratch"/*.log >&2
  exit 1
}

# Two CPU ranks, as this node has no GPU. The warning, three minutes before the limit, comes within the first minute.
sed '/--gpus-per-node/d' cluster/train.sbatch >"$scratch/train.sbatch"
job=$(sbatch --parsable --ntasks-per-node 2 --cpus-per-task 2 --time 4 --output "$scratch/long.log" "$scratch/train.sbatch" \
  tests/fixtures/tiny.json --device cpu --out "$scratch/long" --set train.epochs=10000 --set train.patience=10000)
wait_until "grep -qs 'resuming from step' $scratch/long.log"
scontrol show job "$job" | grep -o 'Restarts=1'
scontrol --oneliner show step "$job" | grep -v '\.batch' | grep -o ' CPUs=4 '
wait_until "sed -n '/resuming from step/,\$p' $scratch/long.log | grep -q '^epoch'"
scancel "$job"
wait_until "[ -z \"\$(squeue --noheader)\" ]"
grep -v '^epoch\|^training' "$scratch/long.log"
[ "$(grep -o 'stopped and saved at step [0-9]*' "$scratch/long.log" | sort -u | wc -l)" = 2 ]
echo "Slurm: it saved at the time limit, was requeued, carried on, and saved again when it was cancelled."
