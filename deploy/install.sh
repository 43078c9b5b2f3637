#!/bin/sh
# Installs Adjutant for the whole machine, or upgrades it and restarts its service. docs/hosting.md has the steps.
#   sudo env UV="$(command -v uv)" deploy/install.sh
set -eu
cd "$(dirname "$0")/.."

# The service's user must be able to read all that root installs.
umask 022
export UV_TOOL_DIR="${UV_TOOL_DIR:-/opt/adjutant}"
export UV_TOOL_BIN_DIR="${UV_TOOL_BIN_DIR:-/usr/local/bin}"

# Left to itself, uv may choose a Python under /root, or link to files in its cache there.
# The service can't write bytecode, so without --compile-bytecode it would compile everything at every start.
"${UV:-uv}" tool install --python "${PYTHON:-/usr/bin/python3}" --link-mode copy --compile-bytecode \
  --reinstall --constraints constraints.txt .

if ! runuser -u nobody -- "$UV_TOOL_BIN_DIR/adjutant" --version; then
  echo "Only root can run what was installed. Set PYTHON to a Python that is outside every home folder." >&2
  exit 1
fi

if systemctl is-active --quiet adjutant 2>/dev/null; then
  systemctl restart adjutant
  echo "The service has restarted on this version."
fi
