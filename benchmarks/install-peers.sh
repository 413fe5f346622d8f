#!/usr/bin/env bash
# The peers that do not fit in the project's environment. Needs Debian or Ubuntu.
set -euo pipefail

if ! type -P otbcli_HaralickTextureExtraction gdal_pansharpen.py time >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends gdal-bin otb-bin python3-gdal time
fi

# ftw-tools needs Python 3.12 or later, and a PyTorch of its own.
ftw=$(dirname "$0")/out/ftw-tools
if [ ! -x "$ftw/bin/ftw" ]; then
    python=${FTW_PYTHON:-$(ls ~/.pyenv/versions/3.12*/bin/python 2>/dev/null | tail -1 || true)}
    "${python:-python3.12}" -m venv "$ftw"
    "$ftw/bin/pip" install --quiet ftw-tools==2.0.0b5
fi
