#!/bin/bash
# Gradescope runs this once, as root and with a network, when it builds the autograder's image.
set -euo pipefail
umask 022

source=$(dirname "$(realpath "$0")")
root=$(dirname "$source")

# Submissions run as a user with no privileges, who must reach the program and the compiler.
chmod -R go+rX,go-w "$source"
chmod a+x "$root" "$source/bin/warpbook" "$source/run_autograder"

install_packages() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# Grading the starters shows now, and not at the deadline, whether this image can grade. `grade` fails unless
# each one is built and run in the sandbox.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
mkdir "$trial/submission"
find "$source/share/warpbook/exercises" -name '*.cu' ! -name driver.cu -exec cp -t "$trial/submission" {} +
can_grade() {
    "$source/run_autograder" "$root" "$trial" && ! grep 'NOT GRADED' "$trial/results/results.json"
}

command -v g++ >/dev/null || install_packages g++
if ! can_grade; then
    echo "setup.sh: this image cannot grade as it is; fetching nvcc to try again."
    python3 -m pip --version >/dev/null 2>&1 || install_packages python3-pip
    bash "$source/share/warpbook/scripts/fetch-nvcc" "$root/cuda"
    if ! can_grade; then
        echo 'setup.sh: the starters could not be graded on this image.' >&2
        exit 1
    fi
fi
echo "The starters were graded; that took $SECONDS s with the set-up."
