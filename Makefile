# A thin front for CMake. The targets that build first install what a Debian machine lacks.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

.PHONY: all configure test sanitize demo lint bench install uninstall deb clean

all: configure
	@cmake --build $(BUILD) -j $(JOBS)

configure:
	@scripts/install-packages build
	@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS) > /dev/null

test:
	@scripts/install-packages build mpi test
	@$(MAKE) all
	@cmake --build $(BUILD) -j $(JOBS) --target unit-tests
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure

# The unit tests under ASan and UBSan. Those of `search` also run pathsmith-cc.
sanitize:
	@scripts/install-packages build test
	@cmake -S . -B $(BUILD)/sanitize --log-level=WARNING -DPATHSMITH_SANITIZE=ON \
	    -DCMAKE_C_FLAGS_OPTIMISED="-O1 -g1" $(CMAKE_FLAGS) > /dev/null
	@cmake --build $(BUILD)/sanitize -j $(JOBS) --target pathsmith-cc unit-tests > /dev/null
	@ctest --test-dir $(BUILD)/sanitize -j $(JOBS) --output-on-failure --no-tests=error -E '^system_'

demo: all
	@scripts/demo $(BUILD)

lint:
	@scripts/install-packages build mpi test lint
	@scripts/lint $(BUILD)

bench: all
	@scripts/install-packages bench
	@bench/speed.py --build $(BUILD)

install: all
	@cmake --install $(BUILD) --prefix "$(PREFIX)"

uninstall:
	@xargs -d '\n' -I {} rm -f "$(DESTDIR){}" < $(BUILD)/install_manifest.txt

deb:
	@scripts/install-packages build mpi deb
	@$(MAKE) all
	@cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)
