# Builds the fuzzer in the working directory from the sources under ROOT, for run.sh.
MODULES := $(shell sed -n 's/.*\[LIBRARY_MODULES\], \["\([^"$$]*\).*/\1/p' $(ROOT)/configure.ac)
SOURCES := $(shell cd $(ROOT) && find src lp verify -name '*.c' ! -path 'src/cli/*' \
    ! -path 'src/io/hdf5/*' ! -path 'verify/explain/*' ! -path 'verify/teach/*') \
    tests/support/parsers.c tests/fuzz/fuzzer.c
SANITIZE := -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FLAGS := -std=c11 -O1 -g -ffp-contract=off -D_GNU_SOURCE -DPACKAGE_VERSION='"fuzz"' \
    -DLPMAP_CHECK_INVARIANTS -I$(ROOT)/src -I$(ROOT) $(shell pkg-config --cflags $(MODULES))

fuzzer: $(SOURCES:.c=.o)
	clang $(SANITIZE) -o $@ $^ $(shell pkg-config --libs $(MODULES)) -lglpk -lunistring -lm

$(SOURCES:.c=.o): %.o: $(ROOT)/%.c
	mkdir -p $(@D)
	clang $(SANITIZE) $(FLAGS) -MMD -MP -c -o $@ $<

-include $(SOURCES:.c=.d)
