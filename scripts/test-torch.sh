#!/bin/bash
# Installs miva beside each of these PyTorch versions, in a fresh environment outside the checkout, and runs its Python
# tests there. Run it through `make`. usage: test-torch.sh PYTHON VERSION...
# A VERSION such as 2.11 or "newest" is tried with a wheel. "source-2.11" has pip build the last commit instead, with
# the system's compiler and libraries.
set -euo pipefail

python=$1
shift
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for version in "$@"; do
  "$python" -m venv --clear "$scratch/venv"
  install=("$scratch/venv/bin/pip" install --quiet --disable-pip-version-check --no-compile)
  if [[ $version == source-* ]]; then
    "${install[@]}" "torch==${version#source-}.*" scikit-build-core nanobind ninja
    PATH=$scratch/venv/bin:$PATH "${install[@]}" --no-build-isolation "git+file://$checkout"
  else
    scripts/wheel.sh "$python" "$version" "$scratch/$version"
    "${install[@]}" "$scratch/$version"/*.whl
  fi
  "${install[@]}" pytest pandas matplotlib nbclient ipykernel onnx onnxruntime
  (
    cd "$scratch"
    export PATH=$scratch/venv/bin:$PATH
    miva --version
    OMP_NUM_THREADS=1 pytest --quiet "$checkout/tests/python"
    python -c 'import miva, torch; print(f"miva {miva.__version__} passes beside torch {torch.__version__}")'
  )
done
