# Sourced by every step, so that each can be run alone on a new machine.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$checkout"
unset PYTHONPATH VIRTUAL_ENV
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

uv --version >/dev/null 2>&1 || pip install --quiet uv
if [[ -z ${MANASCI_EXTERNAL_DATA:-} && -d ../shared/data ]]; then
    MANASCI_EXTERNAL_DATA=../shared/data
fi
if [[ -n ${MANASCI_EXTERNAL_DATA:-} ]]; then
    MANASCI_EXTERNAL_DATA=$(realpath -m "$MANASCI_EXTERNAL_DATA")
    export MANASCI_EXTERNAL_DATA
fi

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# .ci/run reports this status as a skip.
skip() {
    echo "${0##*/}: skipped, because $*"
    exit 77
}

debian_install() {
    apt-get update -qq
    apt-get install -y -qq "$@" >/dev/null
}

free_port() {
    python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# Sets $wheel. It goes by way of the source archive, so a file missing from either is noticed.
build_wheel() {
    uv build --quiet --out-dir "$scratch/dist" "$checkout"
    wheel=$(echo "$scratch"/dist/*.whl)
}

# Prints the path of a Python of the given version: the machine's, conda-forge's or uv's.
find_python() {
    if uv python find --no-project --system --no-python-downloads "$1" 2>/dev/null; then
        return
    elif command -v micromamba >/dev/null; then
        micromamba create --quiet -y -p "$scratch/python$1" -c conda-forge "python=$1" >&2
        echo "$scratch/python$1/bin/python"
    else
        uv python install --no-bin "$1" >&2
        uv python find --no-project --system "$1"
    fi
}

# Makes and activates a throwaway environment, and leaves the checkout. Away from the project's
# settings, uv links packages from its cache and compiles no bytecode, which takes seconds.
enter_new_environment() {
    cd "$scratch"
    uv venv --quiet "$@" env
    export VIRTUAL_ENV="$scratch/env" PATH="$scratch/env/bin:$PATH"
}

# Copies the files that a fresh clone would have, with any uncommitted changes.
copy_checkout() {
    mkdir "$1"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --ignore-failed-read -T - -cf - | tar -C "$1" -xf -
}
