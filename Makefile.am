ACLOCAL_AMFLAGS = -I .autotools

AM_CPPFLAGS = -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
    -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(LIBRARY_CFLAGS) \
    $(HDF5_CFLAGS) $(CMOCKA_CFLAGS)
# No fused multiply-add: results must be the same on every processor.
AM_CFLAGS = -std=c11 -pthread $(OPENMP_CFLAGS) -ffp-contract=off -Wall -Wextra
STRICT_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla \
    -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wundef -Wwrite-strings $(WERROR)
CORE_LIBS = $(GLPK_LIBS) $(UNISTRING_LIBS) $(LIBRARY_LIBS) -lm

pkginclude_HEADERS = \
    src/lpmap/automata.h src/lpmap/base.h src/lpmap/campaign.h src/lpmap/certify.h \
    src/lpmap/compare.h src/lpmap/dual.h src/lpmap/exercise.h src/lpmap/explain.h \
    src/lpmap/export.h src/lpmap/external.h src/lpmap/generate.h src/lpmap/image.h src/lpmap/io.h \
    src/lpmap/learn.h src/lpmap/lp.h src/lpmap/lpmap.h src/lpmap/model.h src/lpmap/proof.h \
    src/lpmap/solver.h src/lpmap/steps.h src/lpmap/verify.h

# Compiled once, for the installed library, the program and the tests.
noinst_LTLIBRARIES = libcore.la
libcore_la_CFLAGS = $(STRICT_CFLAGS)
libcore_la_LIBADD = $(CORE_LIBS)
libcore_la_SOURCES = \
    src/base/beacon.c src/base/digits.c src/base/error.c src/base/error.h src/base/exact_sum.c \
    src/base/exact_sum.h src/base/hash_index.c src/base/hash_index.h src/base/index_set.h \
    src/base/invariant.h src/base/json.c src/base/json.h src/base/memory.c src/base/memory.h \
    src/base/mpfr_state.h src/base/partition.h src/base/process.c src/base/process.h \
    src/base/random.h src/base/stage.c src/base/stage.h src/base/streams.h src/base/sum.h \
    src/base/temporary.c src/base/temporary.h src/base/text.c src/base/text.h src/base/workers.c \
    src/base/workers.h src/base/write_signals.c src/base/write_signals.h \
    src/model/batches.c src/model/builder.c src/model/builder.h src/model/cliques.c \
    src/model/cliques.h src/model/complete.c src/model/conflict.c src/model/contenders.c \
    src/model/contenders.h src/model/copy.c src/model/copy.h src/model/domains.c \
    src/model/domains.h src/model/dual.c src/model/entries.c src/model/entries.h \
    src/model/entry_lists.c src/model/entry_lists.h src/model/enumerate.c src/model/enumerate.h \
    src/model/functions.c src/model/functions.h src/model/grey.h src/model/grid.c \
    src/model/layers.c src/model/layers.h src/model/links.c src/model/model.c src/model/model.h \
    src/model/names.c src/model/names.h src/model/permutations.c src/model/permutations.h \
    src/model/regions.c src/model/regions.h src/model/rules.c src/model/scale.c src/model/scopes.c \
    src/model/scopes.h src/model/slack.c src/model/slack.h src/model/states.c \
    src/model/structure.c src/model/table.c src/model/table.h src/model/term_links.h \
    src/model/term_names.c src/model/upper_bound.c src/model/upper_bound.h \
    src/io/ad3_read.c src/io/assignments.c src/io/assignments.h src/io/bif_read.c \
    src/io/cfn_functions.c src/io/cfn_read.c src/io/cfn_reader.h src/io/cfn_sharing.c \
    src/io/cfn_sharing.h src/io/cfn_write.c src/io/compression.c src/io/compression.h \
    src/io/dd_read.c src/io/decimal.c src/io/decimal.h src/io/destination.c src/io/destination.h \
    src/io/dictionary.c src/io/dictionary.h src/io/edge_list.c src/io/evidence.c src/io/fg_read.c \
    src/io/fidelity.c src/io/fidelity.h src/io/files.c src/io/formats.h src/io/globals.c \
    src/io/globals.h src/io/gunzip.c src/io/gunzip.h src/io/labeling.c src/io/logarithm.c \
    src/io/logarithm.h src/io/markup.c src/io/markup.h src/io/maxcut_read.c src/io/model_list.c \
    src/io/model_list.h src/io/opengm.c src/io/opengm_functions.c src/io/opengm_functions.h \
    src/io/opengm_process.c src/io/opengm_process.h src/io/output.c src/io/output.h \
    src/io/parameters.c src/io/parameters.h src/io/png.c src/io/png.h src/io/qpbo_read.c \
    src/io/reading.c src/io/reading.h src/io/scanner.c src/io/scanner.h src/io/source.c \
    src/io/source.h src/io/sparse.c src/io/sparse.h src/io/uai_dialects.c src/io/uai_dialects.h \
    src/io/uai_read.c src/io/uai_write.c src/io/units.c src/io/units.h src/io/wcnf_read.c \
    src/io/wcsp_read.c src/io/wcsp_write.c src/io/weighted_edges.c src/io/weighted_edges.h \
    src/generate/case_plan.c src/generate/case_plan.h src/generate/cases.c src/generate/cases.h \
    src/generate/classes.c src/generate/classes.h src/generate/costs.c src/generate/families.h \
    src/generate/generate.c src/generate/graphs.c src/generate/images.c src/generate/special.c \
    src/kernels/avx2.c src/kernels/avx512.c src/kernels/binary.c src/kernels/dispatch.c \
    src/kernels/floats_avx2.c src/kernels/floats_avx512.c src/kernels/floats_portable.c \
    src/kernels/kernels.h src/kernels/node_loops.h src/kernels/panel_loops.h \
    src/kernels/portable.c src/kernels/shorts_avx2.c src/kernels/shorts_portable.c \
    src/kernels/single.h src/kernels/soft.h src/kernels/soft_avx2.c src/kernels/soft_avx512.c \
    src/kernels/soft_lanes.h src/kernels/soft_portable.c src/kernels/vector_loops.h \
    src/kernels/vector_steps.h \
    src/solvers/answers.c src/solvers/answers.h src/solvers/beliefs.c src/solvers/beliefs.h \
    src/solvers/brute.c src/solvers/builtin.c src/solvers/builtin.h src/solvers/claims.c \
    src/solvers/cycles.c src/solvers/cycles.h src/solvers/diffusion.c src/solvers/dp.c \
    src/solvers/driver.c src/solvers/driver.h src/solvers/edge_plan.c src/solvers/edge_plan.h \
    src/solvers/edge_tables.c src/solvers/edge_tables.h src/solvers/float_store.c \
    src/solvers/forests.c src/solvers/forests.h src/solvers/grid_costs.c src/solvers/grid_costs.h \
    src/solvers/grid_store.c src/solvers/hardened_run.c src/solvers/hardened_run.h \
    src/solvers/hardening.c src/solvers/hardening.h src/solvers/levels.c src/solvers/levels.h \
    src/solvers/messages.c src/solvers/mplp.c src/solvers/mplp_tight.c src/solvers/narrow_store.h \
    src/solvers/own_books.c src/solvers/own_books.h src/solvers/packing.c src/solvers/packing.h \
    src/solvers/panels.c src/solvers/panels.h src/solvers/records.c src/solvers/records.h \
    src/solvers/rounding.c src/solvers/rounding.h src/solvers/run.c src/solvers/run.h \
    src/solvers/schedule.h src/solvers/search.c src/solvers/smooth.c src/solvers/smooth_sweep.c \
    src/solvers/smooth_sweep.h src/solvers/solve.c src/solvers/steps.c src/solvers/stopping.c \
    src/solvers/stopping.h src/solvers/subgradient.c src/solvers/sweep_layout.c \
    src/solvers/sweep_layout.h src/solvers/team.c src/solvers/team.h src/solvers/triplets.c \
    src/solvers/triplets.h src/solvers/trws.c src/solvers/trws_single.c \
    src/prove/and_or.c src/prove/and_or.h src/prove/annealing.c src/prove/annealing.h \
    src/prove/arc_consistency.c src/prove/ascent.c src/prove/ascent.h src/prove/branching.c \
    src/prove/branching.h src/prove/bucket_listing.c src/prove/buckets.c src/prove/buckets.h \
    src/prove/deepening.c src/prove/deepening.h src/prove/dive.c src/prove/dive.h \
    src/prove/dominance.c src/prove/dominance.h src/prove/eliminate.c src/prove/eliminate.h \
    src/prove/fixed.c src/prove/fixed.h src/prove/frontier.c src/prove/frontier.h \
    src/prove/ladder.c src/prove/ladder.h src/prove/landscape.c src/prove/landscape.h \
    src/prove/lanes.c src/prove/lanes.h src/prove/long_cycles.c src/prove/long_cycles.h \
    src/prove/moves.c src/prove/moves.h src/prove/neighbourhood.c src/prove/neighbourhood.h \
    src/prove/order.c src/prove/order.h src/prove/portfolio.c src/prove/portfolio.h \
    src/prove/problem.c src/prove/problem.h src/prove/prover.c src/prove/prover.h \
    src/prove/pseudo_tree.c src/prove/pseudo_tree.h src/prove/recital.c src/prove/recital.h \
    src/prove/recovery.c src/prove/recovery.h src/prove/relaxation.c src/prove/relaxation.h \
    src/prove/root.c src/prove/root.h src/prove/rounding.c src/prove/scope.c src/prove/scout.c \
    src/prove/scout.h src/prove/script.c src/prove/script.h src/prove/settle.c src/prove/settle.h \
    src/prove/soft_arcs.c src/prove/soft_arcs.h src/prove/soft_ascent.c src/prove/tighten.c \
    src/prove/tighten.h src/prove/trail.c src/prove/trail.h src/prove/tree.c src/prove/tree.h \
    lp/accept.c lp/accept.h lp/attempt.c lp/attempt.h lp/blocks.c lp/blocks.h lp/cover.c \
    lp/engine.c lp/engine.h lp/linked.c lp/linked.h lp/local.c lp/marginal.c lp/polytope.c \
    lp/polytope.h lp/rational.c lp/rational.h lp/refine.c lp/refine.h lp/routes.h lp/solution.c \
    lp/sparse.h \
    lp/export/answer.c lp/export/answer.h lp/export/cplex.c lp/export/export.c lp/export/latex.c \
    lp/export/mathprog.c lp/export/mps.c lp/export/program.c lp/export/program.h lp/export/tags.c \
    lp/export/tags.h lp/export/words.c lp/export/writers.h \
    lp/warm/basis.c lp/warm/basis.h lp/warm/binary.c lp/warm/binary.h lp/warm/estimate.c \
    lp/warm/estimate.h lp/warm/flow.c lp/warm/flow.h lp/warm/halves.c lp/warm/halves.h \
    lp/warm/native.c lp/warm/native.h lp/warm/pdhg.c lp/warm/pdhg.h lp/warm/piece.c \
    lp/warm/piece.h lp/warm/pricing.c lp/warm/pricing.h lp/warm/restriction.c \
    lp/warm/restriction.h lp/warm/rounds.c lp/warm/rounds.h lp/warm/warm.c \
    verify/judge/accounts.h verify/judge/amount.h verify/judge/answer.c verify/judge/beliefs.c \
    verify/judge/bounds.c verify/judge/consistency.c verify/judge/consistency.h \
    verify/judge/costs.c verify/judge/decision.c verify/judge/decision.h verify/judge/docket.c \
    verify/judge/docket.h verify/judge/ending.c verify/judge/enumeration.c \
    verify/judge/enumeration.h verify/judge/evidence.c verify/judge/evidence.h \
    verify/judge/final.h verify/judge/gap.c verify/judge/gap.h verify/judge/judge.c \
    verify/judge/judge.h verify/judge/labelings.c verify/judge/ledger.c verify/judge/ledger.h \
    verify/judge/link_consistency.c verify/judge/local_optimum.c verify/judge/minima.c \
    verify/judge/minima.h verify/judge/names.c verify/judge/nearness.c verify/judge/optimality.c \
    verify/judge/optimality.h verify/judge/outcome.c verify/judge/parts.c verify/judge/parts.h \
    verify/judge/persistency.c verify/judge/persistency.h verify/judge/plain_minima.c \
    verify/judge/plain_minima.h verify/judge/primal.c verify/judge/primal.h \
    verify/judge/promises.c verify/judge/readings.c verify/judge/readings.h \
    verify/judge/requirements.c verify/judge/requirements.h verify/judge/rulings.c \
    verify/judge/rulings.h verify/judge/shares.c verify/judge/shares.h verify/judge/slackness.c \
    verify/judge/tolerance.c verify/judge/tolerance.h verify/judge/transfers.c \
    verify/judge/truth.c verify/judge/truth.h verify/judge/verify.c verify/judge/verify.h \
    verify/campaign/campaign.c verify/campaign/draw.c verify/campaign/draw.h \
    verify/campaign/edit.c verify/campaign/edit.h verify/campaign/failure.c \
    verify/campaign/failure.h verify/campaign/junit.c verify/campaign/pool.c \
    verify/campaign/replay.c verify/campaign/replay.h verify/campaign/shrink.c \
    verify/campaign/shrink.h verify/campaign/standings.c verify/campaign/standings.h \
    verify/campaign/trial.c verify/campaign/trial.h \
    verify/compare/cells.c verify/compare/cells.h verify/compare/compare.c \
    verify/compare/contest.c verify/compare/contest.h verify/compare/csv.c verify/compare/curve.c \
    verify/compare/curve.h verify/compare/enter_command.c verify/compare/enter_solver.c \
    verify/compare/entrant.h verify/compare/entry.c verify/compare/entry.h \
    verify/compare/fingerprint.c verify/compare/fingerprint.h verify/compare/latex.c \
    verify/compare/page.c verify/compare/plots.c verify/compare/plots.h verify/compare/ranking.c \
    verify/compare/ranking.h verify/compare/reports.c verify/compare/reports.h \
    verify/compare/results.c verify/compare/results.h verify/compare/svg.c \
    verify/compare/timed_run.c verify/compare/timed_run.h verify/compare/writers.h \
    verify/certify/certify.c verify/certify/conflict_set.c verify/certify/min_marginals.c \
    verify/certify/resume.c verify/certify/resume.h verify/certify/series.c \
    verify/certify/series.h \
    verify/explain/account.c verify/explain/account.h verify/explain/data.c verify/explain/data.h \
    verify/explain/embedded.h verify/explain/explain.c verify/explain/figures.c \
    verify/explain/frame.c verify/explain/layout.c verify/explain/layout.h verify/explain/page.c \
    verify/explain/picture.c verify/explain/recorder.c verify/explain/recorder.h \
    verify/explain/solution.c verify/explain/solution.h verify/explain/tables.c \
    verify/explain/tables.h verify/explain/values.c \
    verify/teach/document.c verify/teach/document.h verify/teach/exercise.h verify/teach/search.c \
    verify/teach/sheet.c \
    verify/external/child.c verify/external/child.h verify/external/child_subject.c \
    verify/external/command.c verify/external/command_line.c verify/external/command_line.h \
    verify/external/function.c verify/external/function.h verify/external/launch.h \
    verify/external/phi_file.c verify/external/plugin.c verify/external/requirement_words.c \
    verify/external/side_by_side.c verify/external/subject.c verify/external/subject_run.c \
    verify/external/subject_run.h verify/external/supervisor.c verify/external/supervisor.h \
    verify/external/tape.c verify/external/tape.h verify/external/trace.h \
    verify/external/trace_copy.c verify/external/trace_copy.h verify/external/trace_file.c \
    verify/external/trace_file.h verify/external/trace_read.c verify/external/trace_tables.c \
    verify/external/trace_words.c verify/external/trace_words.h verify/external/trace_write.c \
    verify/proof/check.c verify/proof/check_data.h verify/proof/check_dominance.c \
    verify/proof/check_dominance.h verify/proof/check_groups.c verify/proof/check_groups.h \
    verify/proof/check_header.c verify/proof/check_leaves.c verify/proof/check_state.c \
    verify/proof/check_state.h verify/proof/check_tokens.c verify/proof/check_tokens.h \
    verify/proof/check_verdict.c verify/proof/check_view.c verify/proof/check_view.h \
    verify/proof/checker.h verify/proof/digest.c verify/proof/exact.c verify/proof/exact.h \
    verify/proof/exact_model.c verify/proof/exact_model.h verify/proof/verified.c \
    verify/proof/vipr.c verify/proof/vipr.h verify/proof/vipr_conclusion.c \
    verify/proof/vipr_leaf.c verify/proof/vipr_program.c \
    src/learn/arff.c src/learn/arff.h src/learn/arff_header.c src/learn/audit.c src/learn/audit.h \
    src/learn/batch.c src/learn/batch.h src/learn/data.c src/learn/data.h src/learn/dense_top.c \
    src/learn/dense_top.h src/learn/descent.c src/learn/descent.h src/learn/graph.c \
    src/learn/graph.h src/learn/handicap.c src/learn/handicap.h src/learn/hinge.c \
    src/learn/image_folder.c src/learn/inference.c src/learn/inference.h src/learn/inner_map.c \
    src/learn/label_file.c src/learn/layer.h src/learn/letters.c src/learn/metrics.c \
    src/learn/metrics.h src/learn/network.c src/learn/network.h src/learn/predict.c \
    src/learn/predictor.c src/learn/predictor.h src/learn/products.c src/learn/products.h \
    src/learn/recipe.c src/learn/recipe.h src/learn/saddle.c src/learn/selection.c \
    src/learn/spen.c src/learn/stage_plan.c src/learn/stage_start.c src/learn/stages.h \
    src/learn/synthetic.c src/learn/tangents.c src/learn/top.c src/learn/train.c \
    src/learn/weights.c

# The page of `explain` is written as HTML, CSS and JavaScript, and compiled in.
page = $(srcdir)/verify/explain/page
page_scripts = $(page)/common.js $(page)/chain.js $(page)/picture.js $(page)/maps.js \
    $(page)/plot.js $(page)/tables.js $(page)/steps.js $(page)/board.js $(page)/hand.js \
    $(page)/polytope.js $(page)/main.js
embed = $(SHELL) $(srcdir)/verify/explain/embed.sh
nodist_libcore_la_SOURCES = embedded.c
CLEANFILES = embedded.c
embedded.c: $(page)/page.html $(page)/page.css $(page_scripts) $(srcdir)/verify/explain/embed.sh
	$(AM_V_GEN){ echo '#include "verify/explain/embedded.h"' && \
	    $(embed) embedded_html $(page)/page.html && $(embed) embedded_style $(page)/page.css && \
	    $(embed) embedded_script $(page_scripts); } >$@.part && mv $@.part $@

lib_LTLIBRARIES = liblpmap.la
liblpmap_la_SOURCES =
liblpmap_la_LIBADD = libcore.la
liblpmap_la_LDFLAGS = -version-info 1:0:0 -no-undefined

# The program holds the whole library, so build/lpmap is a real executable and plug-ins find in it
# every function that they may call.
bin_PROGRAMS = lpmap
lpmap_LDFLAGS = -export-dynamic $(SERIAL_BLAS)
lpmap_CFLAGS = $(STRICT_CFLAGS)
lpmap_LDADD = $(libcore_la_OBJECTS) $(CORE_LIBS)
EXTRA_lpmap_DEPENDENCIES = libcore.la
lpmap_SOURCES = \
    src/cli/campaign.c src/cli/campaign_report.c src/cli/campaign_report.h src/cli/certify.c \
    src/cli/check.c src/cli/cli.h src/cli/command.h src/cli/compare.c src/cli/compare_report.c \
    src/cli/compare_report.h src/cli/conclusion.c src/cli/conclusion.h src/cli/convert.c \
    src/cli/dataset.c src/cli/exercise.c src/cli/explain.c src/cli/explain.h \
    src/cli/explain_account.c src/cli/explain_steps.c src/cli/explain_tables.c src/cli/export.c \
    src/cli/failing_step.c src/cli/failing_step.h src/cli/generate.c src/cli/help.c src/cli/help.h \
    src/cli/info.c src/cli/input.c src/cli/json.c src/cli/json.h src/cli/json_model.c \
    src/cli/learning.c src/cli/learning.h src/cli/lp.c src/cli/main.c src/cli/options.c \
    src/cli/options.h src/cli/outputs.c src/cli/outputs.h src/cli/predict.c src/cli/progress.c \
    src/cli/report.h src/cli/report_json.c src/cli/report_labeling.c src/cli/report_text.c \
    src/cli/save_labeling.c src/cli/saving.c src/cli/saving.h src/cli/sequel.c src/cli/sequel.h \
    src/cli/solve.c src/cli/subjects.c src/cli/subjects.h src/cli/text.c src/cli/train.c \
    src/cli/verdict.c src/cli/verdict.h src/cli/verify.c

if HAVE_HDF5
pkglibexec_PROGRAMS = lpmap-hdf5
lpmap_hdf5_CFLAGS = $(STRICT_CFLAGS)
lpmap_hdf5_LDADD = $(HDF5_LIBS)
lpmap_hdf5_SOURCES = src/io/hdf5/group.c src/io/hdf5/group.h src/io/hdf5/main.c \
    src/base/error.c src/base/memory.c
endif
noinst_HEADERS = src/io/hdf5/protocol.h src/lpmap/history.h

# Each list is in the order in which its files use each other.
verified = $(abs_srcdir)/verify/verified
COQ_FILES = Model Verdict Cost Lists Tree Table Axes Problem Bound Result Moves Dominance Groups \
    Place Search SearchProof Loading Spacing Listing Conclusion Checker Soundness Extraction
OCAML_FILES = tokens.ml wcsp.ml certificate.ml main.ml
OCAMLOPT = $(OCAMLFIND) ocamlopt -package zarith,unix -inline 200
OCAML_WARNINGS = -w +a-4-40-41-42-70 $(OCAML_WERROR)

if WITH_COQ
bin_SCRIPTS = lpmap-verified-check
CLEANFILES += lpmap-verified-check

# Coq checks every proof, and no program is built if the theorem rests on an axiom.
verified/proved.ml: $(COQ_FILES:%=$(srcdir)/verify/verified/%.v)
	$(AM_V_GEN)rm -rf verified && mkdir verified && cd verified && cp '$(verified)'/*.v . && \
	    for name in $(COQ_FILES); do \
	        $(COQC) -q -Q . Lpmap $$name.v >$$name.out && continue; cat $$name.out; exit 1; \
	    done; \
	    grep -qx 'Closed under the global context' Soundness.out || \
	        { cat Soundness.out; rm proved.ml; exit 1; }

lpmap-verified-check: verified/proved.ml $(srcdir)/verify/verified/mapping.ml \
    $(OCAML_FILES:%=$(srcdir)/verify/verified/%)
	$(AM_V_GEN)cd verified && cp -f '$(verified)'/*.ml . && \
	    $(OCAMLOPT) $(OCAML_WARNINGS) -c mapping.ml && $(OCAMLOPT) -w -a -c proved.mli proved.ml && \
	    $(OCAMLOPT) $(OCAML_WARNINGS) -linkpkg mapping.cmx proved.cmx $(OCAML_FILES) -o ../$@
endif

clean-local:
	rm -rf verified

pkgconfig_DATA = lpmap.pc

cmakedir = $(libdir)/cmake/lpmap
cmake_DATA = lpmap-config.cmake lpmap-config-version.cmake
CLEANFILES += $(cmake_DATA)
$(cmake_DATA): $(srcdir)/src/lpmap-config.cmake.in $(srcdir)/src/lpmap-config-version.cmake.in Makefile
	$(AM_V_GEN)sed -e 's|@LIBDIR[@]|$(libdir)|' -e 's|@INCLUDEDIR[@]|$(includedir)|' \
	    -e 's|@BINDIR[@]|$(bindir)|' -e 's|@VERSION[@]|$(VERSION)|' $(srcdir)/src/$@.in >$@

# The sections on the commands come from their tables of options.
man_MANS = lpmap.1
CLEANFILES += lpmap.1
lpmap.1: $(srcdir)/docs/lpmap.1.in lpmap$(EXEEXT) Makefile
	$(AM_V_GEN)./lpmap$(EXEEXT) --manual-sections >$@.commands && \
	    sed -e '/^@COMMANDS@$$/{r $@.commands' -e 'd;}' -e 's|@DOCDIR@|$(docdir)|' \
	    $(srcdir)/docs/lpmap.1.in >$@.part && mv $@.part $@ && rm $@.commands

dist_doc_DATA = \
    docs/campaign.md docs/certificates.md docs/certify.md docs/changelog.md docs/checks.md \
    docs/commands.md docs/compare.md docs/compare.svg docs/development.md docs/explain.md \
    docs/explain.png docs/export.md docs/formats.md docs/guide.md docs/learning.md docs/library.md \
    docs/lp.md docs/python.md docs/solvers.md docs/speed.md docs/teaching.md docs/traces.md \
    docs/verified.md
examplesdir = $(docdir)/examples
dist_examples_DATA = \
    docs/examples/CMakeLists.txt docs/examples/caught_bug.ipynb docs/examples/damped.cpp \
    docs/examples/mplp.py docs/examples/numpy_mplp.py docs/examples/shares.c \
    docs/examples/stars.py docs/examples/toulbar2_adapter.py docs/examples/triangle.c \
    docs/examples/triplets.py
lessonsdir = $(docdir)/lessons
dist_lessons_DATA = \
    docs/lessons/1-chain.md docs/lessons/10-certificate.md docs/lessons/2-polytopes.md \
    docs/lessons/3-dual.md docs/lessons/4-slackness.md docs/lessons/5-ascent.md \
    docs/lessons/6-fixed-point.md docs/lessons/7-submodular.md docs/lessons/8-hardness.md \
    docs/lessons/9-tightening.md docs/lessons/README.md docs/lessons/pair.trace \
    docs/lessons/triangle.cert docs/lessons/triplet.trace
instancesdir = $(docdir)/instances
dist_instances_DATA = \
    instances/alarm.evid instances/alarm.uai instances/attractive.LG instances/big-m.LG \
    instances/chain.LG instances/cube.edges instances/empty-polytope.LG instances/expected.tsv \
    instances/pair.LG instances/paw.LG instances/paw.edges instances/petersen.edges \
    instances/spin-glass.LG instances/stall.LG instances/standstill.LG instances/submodular.LG \
    instances/tied-tree.LG instances/triangle.LG

EXTRA_DIST = \
    verify/explain/embed.sh verify/explain/page/board.js verify/explain/page/chain.js \
    verify/explain/page/common.js verify/explain/page/hand.js verify/explain/page/main.js \
    verify/explain/page/maps.js verify/explain/page/page.css verify/explain/page/page.html \
    verify/explain/page/picture.js verify/explain/page/plot.js verify/explain/page/polytope.js \
    verify/explain/page/steps.js verify/explain/page/tables.js verify/verified/Axes.v \
    verify/verified/Bound.v verify/verified/Checker.v verify/verified/Conclusion.v \
    verify/verified/Cost.v verify/verified/Dominance.v verify/verified/Extraction.v \
    verify/verified/Groups.v verify/verified/Listing.v verify/verified/Lists.v \
    verify/verified/Loading.v verify/verified/Model.v verify/verified/Moves.v \
    verify/verified/Place.v verify/verified/Problem.v verify/verified/Result.v \
    verify/verified/Search.v verify/verified/SearchProof.v verify/verified/Soundness.v \
    verify/verified/Spacing.v verify/verified/Table.v verify/verified/Tree.v \
    verify/verified/Verdict.v verify/verified/certificate.ml verify/verified/main.ml \
    verify/verified/mapping.ml verify/verified/tokens.ml verify/verified/wcsp.ml \
    bootstrap docs/lpmap.1.in pyproject.toml src/lpmap-config-version.cmake.in \
    src/lpmap-config.cmake.in src/python/build_library.py src/python/lpmap/__init__.py \
    src/python/lpmap/_arguments.py src/python/lpmap/_batches.py src/python/lpmap/_campaign.py \
    src/python/lpmap/_compare.py src/python/lpmap/_converters.py src/python/lpmap/_explain.py \
    src/python/lpmap/_files.py src/python/lpmap/_library.py src/python/lpmap/_model.py \
    src/python/lpmap/_rules.py src/python/lpmap/_run.py src/python/lpmap/_snapshot.py \
    src/python/lpmap/_solving.py src/python/lpmap/_subjects.py src/python/lpmap/_verify.py \
    src/python/lpmap/_waiting.py src/python/lpmap/py.typed src/python/lpmap/testing.py \
    tests/bench/bench.py tests/bench/measure.py tests/bench/table_campaign.py \
    tests/bench/table_easy_lp.py tests/bench/table_images.py tests/bench/table_learning.py \
    tests/bench/table_lp.py tests/bench/table_proofs.py tests/bench/table_python.py \
    tests/bench/table_reading.py tests/bench/table_release.py tests/bench/table_single.py \
    tests/bench/table_smooth.py tests/bench/table_solvers.py tests/bench/table_targets.py \
    tests/bench/table_verified.py tests/fuzz/fuzzer.c tests/fuzz/fuzzer.mk \
    tests/fuzz/inputs/ad3/seed-logic tests/fuzz/inputs/arff/seed-dense \
    tests/fuzz/inputs/arff/seed-sparse tests/fuzz/inputs/bif/seed-rows \
    tests/fuzz/inputs/certificate/seed-best tests/fuzz/inputs/certificate/seed-branches \
    tests/fuzz/inputs/certificate/seed-elimination tests/fuzz/inputs/certificate/seed-groups \
    tests/fuzz/inputs/cfn/seed-bare tests/fuzz/inputs/cfn/seed-globals \
    tests/fuzz/inputs/cfn/seed-json tests/fuzz/inputs/dd/seed-three \
    tests/fuzz/inputs/edges/seed-from-one tests/fuzz/inputs/edges/seed-square \
    tests/fuzz/inputs/evidence/seed-names tests/fuzz/inputs/evidence/seed-plain \
    tests/fuzz/inputs/evidence/seed-sample tests/fuzz/inputs/fg/seed-gaps \
    tests/fuzz/inputs/labeling/seed-mpe tests/fuzz/inputs/labeling/seed-sol \
    tests/fuzz/inputs/letters/seed-words tests/fuzz/inputs/maxcut/seed-triangle \
    tests/fuzz/inputs/mulan/seed-nested tests/fuzz/inputs/qpbo/seed-bits \
    tests/fuzz/inputs/qpbo/seed-spins tests/fuzz/inputs/trace/seed-claims \
    tests/fuzz/inputs/trace/seed-links tests/fuzz/inputs/trace/seed-phi \
    tests/fuzz/inputs/uai/seed-commented tests/fuzz/inputs/uai/seed-mixed \
    tests/fuzz/inputs/uai/seed-potts tests/fuzz/inputs/wcnf/seed-bare \
    tests/fuzz/inputs/wcnf/seed-header tests/fuzz/inputs/wcsp/seed-globals \
    tests/fuzz/inputs/wcsp/seed-shared tests/fuzz/inputs/weights/seed-nltop \
    tests/fuzz/inputs/weights/seed-words tests/fuzz/run.sh tests/installed.sh \
    tests/python/conftest.py tests/python/test_ecosystem.py tests/python/test_model.py \
    tests/python/test_rules.py tests/python/test_solvers.py tests/random_links.py tests/rooms.py \
    tests/second_checker.py tests/stored/alarm.uai.cert tests/stored/empty-polytope.LG.cert \
    tests/stored/multilabel.predictions tests/stored/multilabel.weights.gz \
    tests/stored/segmentation.predictions tests/stored/segmentation.weights.gz \
    tests/stored/spin-glass.LG.cert tests/stored/stall.LG.cert tests/stored/tagging.predictions \
    tests/stored/tagging.weights.gz tests/stored/words.predictions tests/stored/words.weights.gz \
    tests/support/layout_faults.js tests/tap.sh tests/vipr_checker.py

if HAVE_CMOCKA
check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = \
    tests/support/browser.c tests/support/browser.h tests/support/faulty.c tests/support/faulty.h \
    tests/support/faulty_claims.c tests/support/faulty_messages.c tests/support/faulty_steps.c \
    tests/support/kind_clusters.c tests/support/kind_dominance.c tests/support/kind_parts.c \
    tests/support/kind_primal.c tests/support/kinds.c tests/support/kinds.h \
    tests/support/methods.c tests/support/methods.h tests/support/models.c tests/support/parsers.c \
    tests/support/parsers.h tests/support/proofs.c tests/support/proofs.h tests/support/sound.c \
    tests/support/sound.h tests/support/sound_own.c tests/support/support.c \
    tests/support/support.h tests/support/verdicts.c tests/support/verdicts.h
check_PROGRAMS = \
    tests/test_answers tests/test_anytime tests/test_automata tests/test_campaign \
    tests/test_certify tests/test_check tests/test_checks tests/test_claims tests/test_classes \
    tests/test_cli tests/test_compare tests/test_convert tests/test_datasets tests/test_exhaustion \
    tests/test_explain tests/test_export tests/test_external tests/test_falsified \
    tests/test_faults tests/test_field_files tests/test_formats tests/test_fuzz \
    tests/test_generate tests/test_gradients tests/test_host tests/test_huge_costs \
    tests/test_images tests/test_instances tests/test_io tests/test_kernels tests/test_labelings \
    tests/test_learning tests/test_links tests/test_lp tests/test_lp_warm tests/test_meaning \
    tests/test_methods tests/test_model tests/test_opengm tests/test_outputs tests/test_page \
    tests/test_round_trips tests/test_single tests/test_smooth tests/test_solvers tests/test_sound \
    tests/test_stopping tests/test_teaching tests/test_traces tests/test_verified tests/test_vipr \
    tests/test_wide_ranges
LDADD = tests/libsupport.la libcore.la $(CMOCKA_LIBS)
tests_test_opengm_LDADD = $(LDADD) $(HDF5_LIBS)
tests_test_exhaustion_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray,--wrap=strdup \
    -Wl,--wrap=free,--wrap=newlocale,--wrap=gzdopen,--wrap=archive_read_new
TESTS = $(check_PROGRAMS)
else
check-local:
	@echo "The tests need cmocka: install it (libcmocka-dev), and configure again." >&2; exit 1
endif

LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/.autotools/tap-driver.sh
LOG_COMPILER = bash $(srcdir)/tests/tap.sh
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP LPMAP='$(abs_builddir)/lpmap' \
    LPMAP_SOURCE='$(abs_srcdir)' CC='$(CC)';

installcheck-local:
	CC='$(CC)' $(SHELL) $(srcdir)/tests/installed.sh '$(examplesdir)' '$(pkgconfigdir)' \
	    '$(bindir)' '$(prefix)'

# What the Python package holds.
library: liblpmap.la $(pkglibexec_PROGRAMS)
.PHONY: library

# `make bench TABLES=campaign` runs one table.
bench: lpmap$(EXEEXT)
	LPMAP='$(abs_builddir)/lpmap' python3 -B $(srcdir)/tests/bench/bench.py $(TABLES)
.PHONY: bench
