# shellcheck shell=bash
# Sourced by tests/run and tests/benchmark: installs whatever is missing, and puts it on the PATH.

target=${CARGO_TARGET_DIR:-$PWD/target}
tools=$target/tools
mkdir -p "$tools"
export PATH=$tools/bin:$tools/python/bin:$tools/node_modules/.bin:$PATH

packages=()
for package in chromium chromium-driver firefox-esr fonts-liberation postgresql procps python3-venv r-base-core \
  r-cran-lintr r-cran-lmertest shellcheck webkit2gtk-driver xauth xvfb; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || packages+=("$package")
done
command -v npm >/dev/null || packages+=(npm)
if [ ${#packages[@]} -gt 0 ]; then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y "${packages[@]}" >/dev/null
fi

rustup target list --installed | grep -q wasm32-unknown-unknown || rustup target add wasm32-unknown-unknown
cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
command -v cargo-nextest >/dev/null || cargo install --locked --root "$tools" cargo-nextest
command -v leptosfmt >/dev/null || cargo install --locked --debug --root "$tools" leptosfmt@0.1.33
command -v geckodriver >/dev/null || cargo install --locked --debug --root "$tools" geckodriver@0.36.0
[ -x "$tools/node_modules/.bin/stylelint" ] ||
  npm install --silent --prefix "$tools" stylelint@16 stylelint-config-recommended@16

if ! cmp -s tests/oracles/requirements.txt "$tools/python/requirements.txt"; then
  python3 -m venv --clear "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check -r tests/oracles/requirements.txt
  cp tests/oracles/requirements.txt "$tools/python/"
fi
export TAPSIGHT_TEST_PYTHON=$tools/python/bin/python

# Bun 0.0.38 holds the JavaScript engine of iOS 15. It exists only for x86-64, and needs OpenSSL 1.1 from conda-forge.
old_engine=$tools/old-engine
if [ ! -e "$old_engine/ready" ] && [ "$(uname -m)" = x86_64 ] && command -v micromamba >/dev/null; then
  npm install --silent --ignore-scripts --prefix "$old_engine" bun-cli-linux-x64@0.0.38
  micromamba create --quiet --yes --prefix "$old_engine/openssl" --override-channels --channel conda-forge openssl=1.1.1
  chmod +x "$old_engine/node_modules/bun-cli-linux-x64/bin/bun"
  touch "$old_engine/ready"
fi
export TAPSIGHT_TEST_OLD_ENGINE=$old_engine

# The tests that this machine can run, as a filter for `cargo nextest`.
can_run='all()'
[ -e "$old_engine/ready" ] || can_run+=' & not test(old_engine::)'
[ -n "${TAPSIGHT_REFERENCE_DATA:-}" ] || can_run+=' & not test(/::(benchmark_)?reference_/)'
