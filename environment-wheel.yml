# What `make wheel` needs beside PyPI's packages. It is older than environment.yml, so that the wheel runs on more systems.
name: miva-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_linux-64=12
  - sysroot_linux-64=2.28
  - ccache=4
  - python=3.12 # for the GPU kit and `make test-torch`
  - nlohmann_json=3.12.0
  - cli11=2.7
  - xxhash=0.8
  - isa-l=2.32
  - icu=70 # later builds need a newer C++ runtime than RHEL 9 has
  - pugixml=1.14 # the last that GCC 12 built
  - libzip=1.12
  - libcurl=8.18 # the last that needs no C++ runtime
