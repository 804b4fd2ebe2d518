#!/usr/bin/env bash
# Builds semsweep, fetches six million words of film reviews and three similarity datasets, and sweeps over them.
# Needs Rust, a C compiler, and Python with pip. All that it writes is in target/.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked
semsweep=$(cd "${CARGO_TARGET_DIR:-target}/release" && pwd)/semsweep
"$semsweep" example target/quickstart
"$semsweep" run target/quickstart/quickstart.toml --db target/quickstart/semsweep.db
echo "The program is $semsweep; \`pip install .\` puts it on your PATH." >&2
