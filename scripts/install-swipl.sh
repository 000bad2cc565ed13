#!/bin/sh
# Install SWI-Prolog if it is missing and that takes no password. Otherwise say so, and go on.

command -v swipl >/dev/null && exit 0

if command -v apt-get >/dev/null; then
    if [ "$(id -u)" = 0 ]; then
        as_root="env"
    elif sudo -n true 2>/dev/null; then
        as_root="sudo -n env"
    fi
    if [ -n "$as_root" ]; then
        echo "Installing SWI-Prolog with apt-get."
        $as_root apt-get update -qq
        $as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            swi-prolog-nox >/dev/null && exit 0
    fi
fi

for conda in micromamba mamba conda; do
    if command -v "$conda" >/dev/null; then
        echo "Installing SWI-Prolog into .swipl with $conda."
        "$conda" create -y -q -p "$PWD/.swipl" --override-channels -c conda-forge swi-prolog \
            >/dev/null && exit 0
    fi
done

cat >&2 <<'END'
!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!
SWI-PROLOG IS MISSING, so every test of the Prolog engine, the plunit suites,
queries and the Prolog export WILL BE SKIPPED. To run them, install it:
    sudo apt-get install swi-prolog-nox
or  conda install -c conda-forge swi-prolog
!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!
END
