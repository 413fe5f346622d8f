#!/usr/bin/env bash
# The peers that pip cannot install, from Debian's or Ubuntu's packages.
set -euo pipefail

if ! command -v otbcli_HaralickTextureExtraction >/dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends otb-bin
fi
