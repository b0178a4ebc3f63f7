# Sourced by the other scripts, which set $scripts to this folder. It must work in macOS's bash 3.2.
#   PYTHON       the Python to use (default: the first of python3, python3.N and python that is new enough)
#   MLPVIZ_VENV  the folder of the environment (default: .venv in the checkout)
# All that is said goes to standard error, which leaves standard output to mlpviz's results.
# shellcheck shell=bash disable=SC2034,SC2154

root=$(CDPATH='' cd -- "$scripts/.." && pwd)
venv=${MLPVIZ_VENV:-$root/.venv}
case $venv in /*) ;; *) venv=$PWD/$venv ;; esac
python=$venv/bin/python
# The code is found even after the checkout has moved, with nothing to install again.
export PYTHONPATH=$root${PYTHONPATH:+:$PYTHONPATH}

# Debian's names. libfontconfig1 brings a font with it.
qt_libraries="libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0"
window_libraries="libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1
    libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"

say() { printf 'mlpviz: %s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }

# Prints "3.N" for a Python that is new enough, and fails for any other.
version_of() {
    "$1" -I -c 'import sys; assert sys.version_info >= (3, 11); print("%d.%d" % sys.version_info[:2])' 2>/dev/null
}

find_python() {
    local name first=${PYTHON:-python3}
    if [ -n "${PYTHON:-}" ]; then set -- "$PYTHON"; else set -- python3 python3.{15,14,13,12,11} python; fi
    for name in "$@"; do
        if version_of "$name" >/dev/null; then
            # Not the name itself, which may lead into the environment that is about to be made again.
            "$name" -I -c 'import os, sys; print(os.path.realpath(sys.executable))'
            return
        fi
    done
    local found="was not found"
    if command -v "$first" >/dev/null; then found="is $("$first" --version 2>&1 | head -n 1)"; fi
    fail "Python 3.11 or newer is needed, but $first $found. Install one, or set PYTHON to its path."
}

# On Debian and Ubuntu, installs those of the named packages that are missing. Elsewhere it does nothing.
install_system_packages() {
    [ -f /etc/debian_version ] && command -v apt-get >/dev/null || return 0
    local installed name missing="" names="" sudo=""
    # Since Ubuntu 24.04 and Debian 13, some libraries have t64 at the end of their names.
    installed=" $(dpkg-query -W -f '${db:Status-Status}:${Package} ' | sed 's/t64 / /g')"
    for name in "$@"; do
        case $installed in *" installed:$name "*) ;; *) missing="$missing $name" ;; esac
    done
    [ -n "$missing" ] || return 0

    [ "$(id -u)" = 0 ] || sudo=sudo
    say "These system packages are missing, and will be installed with ${sudo:+sudo }apt-get:$missing"
    if [ -z "$sudo" ] || { command -v sudo >/dev/null && sudo true; }; then
        # One broken source fails the update, while the packages may still be there to install.
        $sudo apt-get update -qq >&2 </dev/null || true
        for name in $missing; do
            if apt-cache show "${name}t64" >/dev/null 2>&1; then name=${name}t64; fi
            names="$names $name"
        done
        # shellcheck disable=SC2086
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $names \
            >/dev/null </dev/null && return 0
    fi
    say "They could not be installed. As root, run: apt-get install${names:-$missing}"
    return 1
}

# Makes the environment, or mends one that was left half made. No folder is ever deleted.
make_environment() {
    local base
    base=$(find_python) || exit 1
    "$base" -I -c 'import ensurepip' 2>/dev/null || install_system_packages "python$(version_of "$base")-venv" ||
        exit 1
    say "Making an environment in $venv with Python $(version_of "$base")."
    if [ -f "$venv/pyvenv.cfg" ]; then rm -f "$venv"/bin/python{,3,3.*} "$venv"/installed-for-*; fi
    "$base" -I -m venv "$venv" >&2 || fail "The environment could not be made."
}

has_suitable_python() {
    local version
    [ -f "$venv/pyvenv.cfg" ] && version=$(version_of "$python") || return 1
    [ -z "${PYTHON:-}" ] || [ "$version" = "$(version_of "$PYTHON")" ]
}

# `prepare run` or `prepare test`. Once it has succeeded, it needs no network until pyproject.toml changes.
prepare() {
    local libraries=$qt_libraries extras="[dev]" stamp=$venv/installed-for-$1
    if [ "$1" = run ]; then libraries="$libraries $window_libraries" extras=""; fi

    has_suitable_python || make_environment
    # Only the window and the pictures need these, and mlpviz says so itself if it comes to that.
    # shellcheck disable=SC2086
    install_system_packages $libraries || true
    if cmp -s "$root/pyproject.toml" "$stamp"; then return; fi

    "$python" -I -m pip --version >/dev/null 2>&1 || "$python" -I -m ensurepip >/dev/null 2>&1 || make_environment
    say "Installing Python packages into $venv. This needs the network, and may take a few minutes."
    if "$python" -I -m pip install --quiet --disable-pip-version-check --use-pep517 \
        --editable "$root$extras" >&2 </dev/null; then
        cp "$root/pyproject.toml" "$stamp"
        cp "$root/pyproject.toml" "$venv/installed-for-run"
    elif [ "$1" = run ] && [ -f "$stamp" ]; then
        say "The packages could not be brought up to date. Starting with those that are installed."
    else
        fail "The packages could not be installed. Check the network, then run this again."
    fi
}
