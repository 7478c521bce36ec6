#!/bin/bash
# Grades a class as a Slurm array, a shard to a task, into OUT/shard-1, OUT/shard-2 and so on.
#   sbatch [--array=1-N] grade.sbatch OUT PATH [options of `warpbook grade`]
#   warpbook merge OUT/shard-* --out OUT
# Submit the same array again to resume. For GPUs add --gres=gpu:1 before the script's name and
# --gpu=require after it. The program is $WARPBOOK, or else the warpbook on PATH.
#SBATCH --job-name=warpbook
#SBATCH --array=1-8
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2G
#SBATCH --time=1:00:00
set -euo pipefail

out=${1:?usage: sbatch grade.sbatch OUT PATH [OPTION...]}
shift
count=${SLURM_ARRAY_TASK_COUNT:?this script is for sbatch}
if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != count)); then
    echo 'grade.sbatch: the array must be one unbroken range, such as 1-8.' >&2
    exit 2
fi
shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))

exec "${WARPBOOK:-warpbook}" grade --out "$out/shard-$shard" --shard "$shard/$count" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@"
