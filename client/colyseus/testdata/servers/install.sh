#!/bin/sh
# Installs the Colyseus servers that the e2e tests start. Needs Node.js 22.
set -eu
for version in "$(dirname "$0")"/0.*/; do
  (cd "$version" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
done
