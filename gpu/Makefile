# `make` builds for a GPU, and `make emulated` for testing without one.
OUT ?= ../target/gpu
# Of the nets that it reads. Another shape needs another OUT.
SHAPE ?= 32x32x32
# One of that shape, for `make check`.
NET ?= ../tests/stored/v6.net
NVCC ?= nvcc
ARCH ?= sm_90

HEADERS := $(wildcard *.h */*.h)
HOST := $(patsubst host/%.cpp,$(OUT)/%.o,$(wildcard host/*.cpp))
KERNELS := parameters soap $(foreach side,15 20,selfplay$(side) backprop$(side))
COMMON := -std=c++17 -O2 $(join -DPOINT_WIDTH= -DFIRST_WIDTH= -DSECOND_WIDTH=,$(subst x, ,$(SHAPE)))
CXXFLAGS := $(COMMON) -Wall -Wextra -Werror -Wno-unknown-pragmas -fno-strict-aliasing
CUDA := $(NVCC) $(COMMON) -arch=$(ARCH) -Xptxas -suppress-stack-size-warning

.PHONY: gpu emulated check lint
gpu: $(OUT)/tengen-gpu $(OUT)/tables.bin
emulated: $(OUT)/tengen-emulated $(OUT)/tables.bin

check: $(OUT)/tengen-emulated $(OUT)/tables.bin
	TENGEN_GPU="$(abspath $<)" TENGEN_GPU_NET="$(abspath $(NET))" cargo test --test workbench gpu -- --ignored

lint:
	clang-format --dry-run --Werror $(wildcard *.h */*.h */*.cpp */*.cu)
	clang-tidy --quiet $(wildcard */*.cpp) $(filter-out %/memory.cu,$(wildcard */*.cu)) -- -x c++ $(COMMON) -DSIDE=15

$(OUT)/tengen-gpu: $(HOST) $(KERNELS:%=$(OUT)/%.cuda.o) $(OUT)/memory.cuda.o
	$(NVCC) -arch=$(ARCH) $^ -o $@

$(OUT)/tengen-emulated: $(HOST) $(KERNELS:%=$(OUT)/%.emulated.o) $(OUT)/emulator.o
	$(CXX) $^ -lboost_context -o $@

$(OUT):
	mkdir -p $@

$(OUT)/tables.bin: ../tools/gpu_export.rs $(wildcard ../src/net/*.rs ../src/pattern/*.rs ../openings/*.txt ../openings/*/*.txt) | $(OUT)
	cargo run --quiet --example gpu-export -- $(OUT)

vpath %.cpp host emulator
$(OUT)/%.o: %.cpp $(HEADERS) | $(OUT)
	$(CXX) $(CXXFLAGS) -c $< -o $@

define kernel_rules
$(OUT)/%$(1).cuda.o: device/%.cu $(HEADERS) | $(OUT)
	$(CUDA) -DSIDE=$(1) -c $$< -o $$@
$(OUT)/%$(1).emulated.o: device/%.cu $(HEADERS) | $(OUT)
	$(CXX) $(CXXFLAGS) -DSIDE=$(1) -x c++ -c $$< -o $$@
endef
$(eval $(call kernel_rules,15))
$(eval $(call kernel_rules,20))
$(eval $(call kernel_rules,))
