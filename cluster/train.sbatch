#!/bin/bash
# Trains on any number of GPUs, and carries on after a time limit, a preemption or a node's failure:
#
#   sbatch cluster/train.sbatch configs/benchmark.json --data DIR --out runs/big --set train.batch_lines=512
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

read -ra miva <<<"${MIVA:-build-cuda/bin/miva}"
MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
export MASTER_ADDR
export MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
export HF_HUB_OFFLINE=1 # `miva prepare` has fetched everything

# Three minutes before the limit, ask the ranks to save and leave.
out_of_time=false
trap 'out_of_time=true; scancel --signal=USR1 "$SLURM_JOB_ID"' USR1

srun --kill-on-bad-exit "${miva[@]}" train "$@" --resume &
ranks=$!
wait $ranks
status=$?
if $out_of_time; then
  wait $ranks # the trap cut the first wait short
  status=$?
  if [ $status -ne 0 ]; then scontrol requeue "$SLURM_JOB_ID"; fi
fi
exit $status
