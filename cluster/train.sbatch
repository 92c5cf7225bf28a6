#!/bin/bash
# Trains on any number of GPUs, and carries on after a time limit, a preemption or a node's failure. After the word
# `sweep`, each GPU gets runs of its own. Without it, all work on one run.
#
#   sbatch cluster/train.sbatch sweep configs/benchmark.json --data DIR --out runs/seeds --seeds 8
#   sbatch cluster/train.sbatch configs/finetune.json --data DIR --out runs/big --set train.batch_lines=4096
#
# Options to sbatch override those below. MIVA names the program, such as "apptainer run --nv miva.sif".
#
#SBATCH --job-name=miva
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@180
set -u

read -ra miva <<<"${MIVA:-$(command -v build-cuda/bin/miva || echo miva)}"
if [ "${1:-}" != sweep ]; then set -- train "$@"; fi
cpus=${SLURM_CPUS_PER_TASK:-1}
MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
export MASTER_ADDR
export MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))
export OMP_NUM_THREADS=$cpus
export HF_HUB_OFFLINE=1 # `miva prepare` has fetched everything

# USR1 comes three minutes before the limit, and TERM with a cancellation or a preemption. After either the ranks must
# have time to save, since the job ends with this script. Slurm itself requeues a job that it has preempted.
out_of_time=false
trap 'out_of_time=true; scancel --signal=USR1 "$SLURM_JOB_ID"' USR1
trap 'scancel --signal=USR1 "$SLURM_JOB_ID" 2>/dev/null' TERM # a cancelled job's ranks have had their own

# Some releases of srun do not inherit --cpus-per-task.
srun --kill-on-bad-exit --cpus-per-task="$cpus" "${miva[@]}" "$@" --resume &
ranks=$!
while kill -0 $ranks 2>/dev/null; do wait $ranks; done # a trap cuts a wait short
wait $ranks
status=$?
if $out_of_time && [ $status -ne 0 ]; then scontrol requeue "$SLURM_JOB_ID"; fi
exit $status
