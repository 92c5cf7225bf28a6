# The tools behind `make lint` and `make fuzz`. Clang's libraries do not solve beside LibTorch and OpenCV, so they live apart.
name: miva-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clangxx=22
  - compiler-rt=22 # libFuzzer and the sanitizers
  - ruff=0.16
  - mypy=2.3
  - actionlint=1.7
