#!/bin/bash
# Gradescope runs this once, as root and with a network, when it builds the autograder's image.
set -euo pipefail
umask 022

source=$(dirname "$(realpath "$0")")
root=$(dirname "$source")

# Submissions run as a user with no privileges, who must reach the program and the compiler.
chmod -R go+rX,go-w "$source"
chmod a+x "$root" "$source/bin/warpbook" "$source/run_autograder"

missing=()
command -v g++ >/dev/null || missing+=(g++)
if ! command -v nvcc >/dev/null && [[ ! -x /usr/local/cuda/bin/nvcc ]]; then
    fetch=true
    python3 -m pip --version >/dev/null 2>&1 || missing+=(python3-pip)
fi
if ((${#missing[@]})); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi
if [[ ${fetch-} ]]; then
    bash "$source/share/warpbook/scripts/fetch-nvcc" "$root/cuda"
fi

# Grading the starters shows now, and not at the deadline, whether this image can grade at all.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
mkdir "$trial/submission"
find "$source/share/warpbook/exercises" -name '*.cu' ! -name driver.cu -exec cp -t "$trial/submission" {} +
if ! "$source/run_autograder" "$root" "$trial" || grep -q 'NOT GRADED' "$trial/results/results.json"; then
    cat "$trial/results/results.json" || true
    echo 'setup.sh: the starters could not be graded on this image.' >&2
    exit 1
fi
echo "The starters were graded; that took $SECONDS s with the set-up."
