# Each target sets up all that it needs, inside this folder and without root. `make help` lists them.

DATA ?= $(or $(MIVA_DATA),datasets)
VIDEOS ?= $(DATA)/werewolf-among-us
FEATURES ?= runs/features
SEEDS ?= 1
PREFIX ?= $(HOME)/.local
FUZZ_SECONDS ?= 60
PYTHON ?= python3
TORCH ?=
TORCHES ?= 2.10 2.11 newest
MIVA := build/bin/miva
TOOLS := .deps/env/bin
CUDA_TOOLS := .deps/cuda/bin
WHEEL_PYTHON := $(CURDIR)/.deps/wheel/bin/python
WITH_DATA := $(if $(MIVA_DATA),MIVA_DATA="$(abspath $(MIVA_DATA))")

# Compiling a file that uses LibTorch takes up to 1.5 GiB.
JOBS ?= $(shell awk -v cores=$$(nproc) '/MemAvailable/ { n = int($$2 / 1500000); print n < 1 ? 1 : n < cores ? n : cores }' /proc/meminfo)

.PHONY: always program program-with-gru help demo benchmark benchmark-data ablations test wheel test-torch gpu-kit slurm-check cuda cuda-test cuda-check \
  bench bench-kernels bench-scaling bench-ranks bench-video install oracle table4 corpora diplomacy fuzz lint format clean
.NOTPARALLEL:

program: build/build.ninja .deps/yuface .deps/mediapipe ## build build/bin/miva
	@$(TOOLS)/cmake --build --preset default --parallel $(JOBS) --target miva

help: ## list these targets
	@awk -F ':.*## ' '/:.*## / && !/awk/ { printf "make %-12s %s\n", $$1, $$2 }' Makefile

demo: program ## train and score a small model on simulated games
	$(MIVA) train configs/demo.json --out build/demo --overwrite
	$(MIVA) eval build/demo
	$(MIVA) report build/demo --out build/demo/report.html

RUNS := runs/linear runs/line-alone runs/hindsight $(foreach seed,$(SEEDS),runs/benchmark$(addprefix -seed,$(filter-out 1,$(seed))))
seed_of = $(or $(word 2,$(subst -seed, ,$(1))),1)
config_of = configs/$(firstword $(subst -seed, ,$(1))).json

benchmark: program benchmark-data $(RUNS:=/summary.json) ## train and score on MIVA; takes DATA=DIR and SEEDS="1 2 3"
	$(MIVA) eval $(RUNS) --data "$(DATA)"
	$(MIVA) report $(RUNS) --data "$(DATA)" --out runs/report.html

# Hindsight reads as the public model does, so it takes that one's encoder and tagger.
runs/hindsight/summary.json: always | runs/benchmark/summary.json
	$(MIVA) train configs/hindsight.json --data "$(DATA)" --out $(@D) --resume --set encoder.name=runs/benchmark --set train.epochs=0

benchmark-data:
	$(MIVA) data fetch benchmark --data "$(DATA)"

oracle: program benchmark-data runs/oracle/summary.json ## train runs/oracle, with which `miva annotate` labels new games

# Like hindsight, it takes the public model's encoder and tagger.
runs/oracle/summary.json: always | runs/benchmark/summary.json
	$(MIVA) train configs/oracle.json --data "$(DATA)" --out $(@D) --resume --set encoder.name=runs/benchmark --set train.epochs=0

CORPORA := diplomacy jin-onuw mafia
runs_on = $(foreach system,linear from-scratch fine-tuned,runs/corpora/$(1)/$(system))

corpora: program benchmark-data runs/linear/summary.json $(CORPORA:%=train-on-%) ## one table of every public corpus
	$(MIVA) eval runs/linear runs/benchmark $(foreach corpus,$(CORPORA),$(call runs_on,$(corpus))) --data "$(DATA)" --corpora

diplomacy: program benchmark-data train-on-diplomacy ## the same systems on Diplomacy alone, in full tables
	$(MIVA) eval $(call runs_on,diplomacy) --data "$(DATA)"

# Diplomacy has test games, and the others are cross-validated.
train-on-%: ON = --data "$(DATA)" $(if $(filter diplomacy,$*),,--folds 5) --out runs/corpora/$*
train-on-%: runs/benchmark/summary.json
	$(MIVA) data fetch $* --data "$(DATA)"
	$(MIVA) sweep configs/linear.json $(ON)/linear --set data.source=$*
	$(MIVA) sweep configs/$*.json $(ON)/from-scratch
	$(MIVA) sweep configs/$*.json $(ON)/fine-tuned --init runs/benchmark

SEEING := $(addprefix runs/video/,text-only frame-1 frame-3 face-3 body-3 voice all)

table4: program benchmark-data $(SEEING:=/summary.json) ## the paper's Table 4, for those who have the videos; takes VIDEOS=DIR
	$(MIVA) report $(SEEING) --data "$(DATA)" --out runs/video/report.html
	@tail -n +1 runs/video/report-files/*-test-table-4.md

# These take the reference model's encoder and tagger. So does the row of text alone, so that only the input differs.
runs/video/%/summary.json: always | runs/benchmark/summary.json
	$(MIVA) train configs/video/$*.json --data "$(DATA)" --videos "$(VIDEOS)" --features "$(FEATURES)" --out $(@D) --resume \
	  --set encoder.name=runs/benchmark --set train.epochs=0

ABLATED := whole no-history no-state rules one-pass no-balancing oracle fusion-concatenation fusion-attention history-none history-gru
ABLATIONS := $(foreach name,$(ABLATED),$(addprefix runs/ablations/$(name).,$(SEEDS)))
ablation_config = $(wildcard configs/ablations/$(1).json examples/$(1).json)

# One row is the GRU of docs/extending.md, which the program itself lacks.
ablations: MIVA := build/bin/miva_with_gru
ablations: program-with-gru benchmark-data $(ABLATIONS:=/summary.json) ## the ablation table; takes SEEDS
	$(MIVA) eval $(ABLATIONS) --data "$(DATA)" --dev --digest

program-with-gru: build/build.ninja
	@$(TOOLS)/cmake --build --preset default --parallel $(JOBS) --target miva_with_gru

# These train only the half that judges, on the reference model's encoder and tagger.
runs/ablations/%/summary.json: always | runs/benchmark/summary.json
	$(MIVA) train $(call ablation_config,$(basename $*)) --data "$(DATA)" --out $(@D) --resume --set seed=$(subst .,,$(suffix $*))

# miva is always asked: it keeps a finished run, carries on a stopped one, and refuses one of another config or data.
runs/%/summary.json: always
	$(MIVA) train $(call config_of,$*) --data "$(DATA)" --out runs/$* --resume --set seed=$(call seed_of,$*)

test: build/build.ninja .deps/yuface .deps/mediapipe ## run the tests; set MIVA_DATA and MIVA_HUB=1 to include real data and real encoders
	@$(TOOLS)/cmake --build --preset default --parallel $(JOBS)
	$(WITH_DATA) $(TOOLS)/ctest --preset default --parallel $(JOBS)

install: program ## install the program, library, configs and labels; takes PREFIX=DIR
	$(TOOLS)/cmake --install build --prefix "$(PREFIX)"

fuzz: .deps/env/.installed .deps/lint/.installed ## fuzz the parsers under sanitizers; takes FUZZ_SECONDS
	tests/fuzz/run.sh $(FUZZ_SECONDS)

wheel: .deps/wheel/.installed ## build dist/miva-*.whl; takes PYTHON=python3.12 and TORCH=2.11
	scripts/wheel.sh "$(PYTHON)" "$(TORCH)" dist

test-torch: .deps/wheel/.installed ## install and test a wheel for each PyTorch in TORCHES
	scripts/test-torch.sh $(WHEEL_PYTHON) $(TORCHES)

gpu-kit: .deps/wheel/.installed ## make build/gpu-kit, which checks and times a GPU on a machine without a network
	rm -rf build/gpu-kit build-wheel/kit
	scripts/wheel.sh $(WHEEL_PYTHON) 2.11 build-wheel/kit -C "build.targets=miva_python;miva_bench" -C "install.components=python;bench" \
	  -C cmake.define.MIVA_HTTP=OFF
	$(WHEEL_PYTHON) -m pip install --quiet --root-user-action ignore --no-compile --no-deps --target build/gpu-kit build-wheel/kit/*.whl certifi tqdm
	cp bench/gpu_*.py bench/peers.py bench/measuring.py examples/verdicts.py build/gpu-kit
	@echo "On the GPU's machine: python build/gpu-kit/gpu_check.py"

slurm-check: program ## try cluster/train.sbatch on a Slurm of one node; needs root and slurm-wlm
	scripts/slurm-check.sh

cuda: build-cuda/build.ninja .deps/cuda/.yuface .deps/cuda/.mediapipe ## build build-cuda/bin/miva, for NVIDIA GPUs and with video
	@$(CUDA_TOOLS)/cmake --build --preset cuda --parallel $(JOBS) --target miva

cuda-test: cuda ## run the tests on that build; those that need a GPU skip without one
	@$(CUDA_TOOLS)/cmake --build --preset cuda --parallel $(JOBS)
	$(WITH_DATA) $(CUDA_TOOLS)/ctest --preset cuda --parallel $(JOBS)

cuda-check: gpu-kit ## run that kit here, with a PYTHON that has torch 2.11 and transformers
	"$(PYTHON)" build/gpu-kit/gpu_check.py

bench: program benchmark-data ## measure miva beside PyTorch and ONNX Runtime, and write build/bench.json
	@$(TOOLS)/cmake --build --preset default --parallel $(JOBS) --target miva_bench
	$(TOOLS)/python bench/compare.py "$(DATA)"

bench-kernels: program benchmark-data ## what each CPU kernel gains, and a step's launches on a GPU
	@$(TOOLS)/cmake --build --preset default --parallel $(JOBS) --target miva_bench
	$(TOOLS)/python bench/kernels.py "$(DATA)"

bench-scaling: program ## time and memory at 1, 10 and 100 times the benchmark's size
	$(TOOLS)/python bench/scaling.py

bench-ranks: program benchmark-data ## time two ranks against one
	$(TOOLS)/python bench/ranks.py "$(DATA)"

bench-video: program ## time feature extraction; needs the sample clips in DATA/video
	$(TOOLS)/python bench/extraction.py "$(DATA)/video"

lint: build/build.ninja .deps/lint/.installed ## check format, layers, clang-tidy, ruff, mypy and the workflow
	$(TOOLS)/python scripts/lint.py

format: .deps/env/.installed .deps/lint/.installed ## format the C++ and Python
	$(TOOLS)/python scripts/lint.py --format

clean: ## remove the build, and keep the environment, data and runs
	rm -rf build build-cuda build-fuzz build-wheel dist

build/build.ninja: .deps/env/.installed CMakePresets.json
	$(TOOLS)/cmake --preset default --log-level=ERROR
	@touch $@

build-cuda/build.ninja: .deps/cuda/.installed CMakePresets.json
	$(CUDA_TOOLS)/cmake --preset cuda --log-level=ERROR
	@touch $@

# The override lets a login node without a GPU install the CUDA packages.
.deps/cuda/.installed: environment-cuda.yml
	@CONDA_OVERRIDE_CUDA=12.9 scripts/environment.sh $< $(@D)

.deps/env/.installed: environment.yml
	@scripts/environment.sh $< $(@D)

.deps/wheel/.installed: environment-wheel.yml
	@scripts/environment.sh $< $(@D)

# Models as their makers package them: the YuNet face detector, for where the hub's copy cannot be had, and Google's
# landmarks. Only their files are used, and only for video.
get_models = -m pip install --quiet --no-deps --no-compile --retries 1 --root-user-action ignore --disable-pip-version-check \
  --python-version 3.11 --only-binary :all: --target $@ $(1) || echo "$(1) was not installed; see docs/video.md" >&2
YUFACE := yuface==2023.5.1
MEDIAPIPE := mediapipe==0.10.21

.deps/yuface: | .deps/env/.installed
	@$(TOOLS)/python $(call get_models,$(YUFACE))

.deps/mediapipe: | .deps/env/.installed
	@$(TOOLS)/python $(call get_models,$(MEDIAPIPE))

.deps/cuda/.yuface: | .deps/cuda/.installed
	@$(CUDA_TOOLS)/python $(call get_models,$(YUFACE))

.deps/cuda/.mediapipe: | .deps/cuda/.installed
	@$(CUDA_TOOLS)/python $(call get_models,$(MEDIAPIPE))

.deps/lint/.installed: environment-lint.yml
	@scripts/environment.sh $< $(@D)
