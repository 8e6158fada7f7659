#!/usr/bin/env bash
# Runs tests on Windows' own Python and wheels under Wine: those that are named, or else the everyday ones.
# It needs root on Debian, micromamba and `python launch.py install test`, and keeps 3 GB in the cache folder.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}
kept=$cache/ablatory-ci/wine
[ $# -gt 0 ] || set -- tests/test_everyday_path.py tests/core/jobs

if ! command -v mmdebstrap >/dev/null || ! command -v bwrap >/dev/null; then
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends mmdebstrap bubblewrap debian-archive-keyring
fi

if [ ! -e "$kept/complete" ]; then
  rm -rf "$kept" && mkdir -p "$kept"
  # Debian 12's own Wine is too old for these wheels, so Debian 13's is installed in a folder of its own.
  mmdebstrap --quiet --variant=essential --include=wine64 trixie "$kept/debian" </dev/null
  micromamba create -q -y -p "$kept/python" --platform win-64 -c conda-forge python=3.11 vc14_runtime
  touch "$kept/complete"
fi

rm -rf "$kept/wheel"
.venv/bin/python -m uv build -q --out-dir "$kept/wheel"
.venv/bin/python -m uv pip install -q --python-platform windows --python-version 3.11 --constraints constraints.txt \
  --target "$kept/python/Lib/site-packages" --reinstall-package ablatory "$(echo "$kept"/wheel/*.whl)[test]"

export WINESERVER=/usr/lib/wine/wineserver64 WINEPREFIX=$kept/prefix WINEDEBUG=-all XDG_RUNTIME_DIR=$kept
export HF_HOME=Z:${HF_HOME:-$cache/huggingface}
# Wine's own C library lacks functions that NumPy calls, and Wine cannot pin OpenMP's threads.
export WINEDLLOVERRIDES="ucrtbase=n,b" KMP_AFFINITY=disabled
# Whatever Wine starts ends with its namespace. Its Python starts only between pipes.
echo | timeout --foreground 30m \
  bwrap --dev-bind / / --bind "$kept/debian/usr" /usr --unshare-pid --proc /proc --die-with-parent \
  /usr/lib/wine/wine64 "$kept/python/python.exe" -P -m pytest --numprocesses=0 -p no:cacheprovider "$@" 2>&1 | cat
