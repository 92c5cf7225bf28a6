# The tools behind `make lint`. Clang's libraries do not solve beside LibTorch and OpenCV, so they live apart.
name: miva-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clangxx=22
  - ruff=0.16
  - mypy=2.3
