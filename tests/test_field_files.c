/* The formats of other fields, the dialects of UAI, and names. Optima were worked out on paper. */
#include "support/support.h"

static const char *seed(const char *name, const char *copy) {
    return put_file(copy, file_text(source_path(formatted("tests/fuzz/inputs/%s", name))));
}

static void assert_objective(const char *arguments, double objective, size_t variables) {
    json_t *report = json_of(shell("lpmap certify %s --json", arguments), 0);
    assert_string_equal(text_at(report, "status"), "optimal");
    assert_near(number_at(report, "objective"), objective, 1e-6);
    if (variables != LPMAP_NONE)
        assert_int_equal(json_array_size(json_object_get(report, "labeling")), variables);
}

static void assert_bad_input(const char *arguments, const char *cause) {
    const outcome run = shell("lpmap certify %s", arguments);
    assert_int_equal(run.code, 2);
    assert_contains(run.err, cause);
}

TEST(each_format_gives_its_optimum_in_its_own_sense) {
    const struct {
        const char *seed, *file;
        double objective, energy;
        size_t variables;
    } rows[] = {{"wcnf/seed-header", "a.wcnf", 2, 2, 6},
                {"wcnf/seed-bare", "b.wcnf", 3, 3, 5},
                {"qpbo/seed-bits", "a.qpbo", -3, -3, 3},
                {"qpbo/seed-spins", "b.qpbo", 7, -7, 3},
                {"maxcut/seed-triangle", "a.mc", 6, -6, 3},
                {"bif/seed-rows", "a.bif", -log(0.8 * 0.6 * 0.7), -log(0.8 * 0.6 * 0.7), 3},
                {"dd/seed-three", "a.dd", -6, -6, 3},
                {"ad3/seed-logic", "a.fg", 3, -3, 6}};
    for (size_t k = 0; k < COUNT_OF(rows); k++) {
        const char *file = seed(rows[k].seed, rows[k].file);
        assert_objective(file, rows[k].objective, rows[k].variables);
        assert_int_equal(
            shell("sed 's/$/\\r/' %s | gzip > dos-%s.gz; lpmap convert dos-%s.gz -o copy.LG", file,
                  file, file)
                .code,
            0);
        assert_objective("copy.LG", rows[k].energy, LPMAP_NONE);
    }
    shell(
        "(echo 1 70 2; yes 'OR 1 -1' | head -70) > many.fg"); /* too many for an arity in libDAI */
    assert_objective("many.fg", 0, 1);
    assert_contains(shell("lpmap certify a.mc").out, "cut        6\n");
}

TEST(a_header_that_promises_too_much_is_refused) {
    assert_bad_input(put_file("a.cnf", "p cnf 2 90000000\n1 2 0\n"), "but the file has 1");
    assert_bad_input(put_file("a.mc", "3 90000000000\n1 2 1\n"), "but the file has 1");
    assert_bad_input(put_file("a.qpbo", "49000000 1\n1 2 1\n"), "a.qpbo:1");
    assert_bad_input(put_file("a.dd", "p 2 2 90000000 90000000\na 0 0 0 1\n"), "has 1 and 0");
    assert_bad_input(put_file("a.ad3", "40000000 1\n0.5\n"), "a variable's score");
    assert_bad_input(put_file("a.wcsp", "a 2 2 1 9 2 2 2 0 1 -1 sgcc var 1 0"), "'sgcc'");
}

TEST(evidence_and_labelings_go_by_name_in_any_order) {
    seed("bif/seed-rows", "m.bif");
    put_file("seen", "lawn=wet\nhose = off\n");
    assert_objective("m.bif --evidence seen", -log(0.2 * 0.9 * 0.6), 3);
    put_file("best", "lawn=dry, rain=no, hose=off");
    assert_contains(shell("lpmap verify m.bif --labeling best").out, "optimal");
    put_file("seen", "lawn=soaked");
    assert_bad_input("m.bif --evidence seen", "soaked");
    put_file("m.bif.evid", "1 0 0");
    assert_contains(shell("lpmap solve m.bif").err, "m.bif.evid");
}

TEST(functions_keep_their_names_on_a_shared_scope) {
    put_file("t.cfn",
             "{problem: {name: t, mustbe: \"<99\"}, variables: {Physics: [Tue, Wed]}, functions: {"
             "prof_away_Wed: {scope: [Physics], costs: [0, 5]}, lab_shut_Tue: {scope: [Physics], "
             "costs: [7, 0]}}}");
    const outcome run = shell("lpmap convert t.cfn -o u.cfn && lpmap certify u.cfn");
    assert_contains(run.out, "5 to prof_away_Wed");
    assert_null(strstr(run.out, "to lab_shut_Tue"));
}

TEST(added_variables_stay_hidden_but_from_an_outside_solver) {
    seed("wcnf/seed-header", "m.wcnf");
    assert_int_equal(shell("lpmap solve m.wcnf --write-labeling x.sol").code, 0);
    assert_string_equal(shell("wc -w < x.sol").out, "6\n");
    assert_int_equal(
        shell("lpmap verify m.wcnf --labeling x.sol --exec 'lpmap solve {} --write-trace -'").code,
        0);
    put_file("seen", "1 6 0");
    assert_bad_input("m.wcnf --evidence seen", "out of range");
}

TEST(the_faults_in_shared_files_are_mended) {
    assert_int_equal(shell("cp '%s'/* .", shared_path("faults/files")).code, 0);
    assert_objective("comment.cfn", 5, 1);
    assert_objective("long-decimals.cfn", 0.3, 2);
    assert_objective("pyagrum-bayes.uai --dialect agrum", 0.433865, 3);
    assert_objective("pyagrum-bayes.uai --dialect uai", 0.685179, 3);
    assert_objective("pyagrum-markov.uai --dialect agrum", -2.890372, 3);
    assert_objective("pgmpy-bayes.uai --dialect pgmpy", 0.616186, 2);
    assert_objective("c-comments.uai", 0.356675, 2);
    assert_objective("ad3.fg", 1.75, 2);
    assert_objective("pair.uai --evidence /dev/null", -1.386294, 2);
    assert_objective("pair.uai --evidence count-zero.evid", -1.386294, 2);
    assert_bad_input("pair.uai --evidence two-samples.evid", "2 samples");
    assert_bad_input("pyagrum-bayes.uai", "--dialect agrum");
    assert_bad_input("pyagrum-markov.uai", "--dialect uai");
    assert_bad_input("pgmpy-bayes.uai", "--dialect pgmpy");
    assert_contains(shell("lpmap certify costs-in-uai.uai").err, "--values cost");
    assert_int_equal(shell("lpmap generate hamiltonian --edges header.edges -o h.LG").code, 0);
    assert_objective("h.LG", 0, 4);
}

TEST(public_files_have_their_known_optima) {
    static const struct {
        const char *file;
        double objective;
    } rows[] = {
        {"MANN_a9.clq.wcnf.xz", 29},    {"ssa0432-003.cnf", 1},    {"golomb4-salldiff.wcsp", 6},
        {"knapsack.wcsp", 7},           {"knapsackc.cfn", 7},      {"wregular.wcsp", 0},
        {"wsum_quadc.cfn", 1.2},        {"wamong_lin.wcsp", 0},    {"alarm.bif.gz", 4.06651391},
        {"link.bif.gz", 181.867257058}, {"t2g10_5555.mc", 6049461}};
    for (size_t k = 0; k < COUNT_OF(rows); k++)
        assert_objective(shared_path(formatted("instances/more/%s", rows[k].file)),
                         rows[k].objective, LPMAP_NONE);
}

RUN_TESTS(T(each_format_gives_its_optimum_in_its_own_sense),
          T(a_header_that_promises_too_much_is_refused),
          T(evidence_and_labelings_go_by_name_in_any_order),
          T(functions_keep_their_names_on_a_shared_scope),
          T(added_variables_stay_hidden_but_from_an_outside_solver),
          T(the_faults_in_shared_files_are_mended), T(public_files_have_their_known_optima))
