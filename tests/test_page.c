/* The page of `explain`, in one headless Chromium. Anything in its console fails a test. */
#include "support/browser.h"

#include <glob.h>

static void open_page(const char *arguments, int code) {
    static int count;
    const char *page = formatted("page-%d.html", ++count);
    assert_int_equal(shell("lpmap explain %s -o %s", arguments, page).code, code);
    browser_open(page);
}

static const char *instance(const char *name, const char *options) {
    return formatted("'%s/%s' %s", source_path("instances"), name, options);
}

/* White space is collapsed, as the reader sees it. */
static const char *shown(const char *selector) {
    return browser_text("[...document.querySelectorAll('%s')].map((found) => found.innerText ?? "
                        "found.textContent).join(' ').replace(/\\s+/g, ' ').trim()",
                        selector);
}

static void tab_to(const char *selector) {
    for (int presses = 0; presses < 10; presses++) {
        browser_press(KEY_TAB);
        if (strcmp(browser_text("document.activeElement.matches('%s')", selector), "true") == 0)
            return;
    }
    fail_msg("Tab does not reach %s", selector);
}

/* The numbers are those of the lessons on dynamic programming and on ascent. */
TEST(the_keyboard_moves_the_slider_and_the_bound_follows) {
    open_page(instance("chain.LG", "--solver mplp --solver dp"), 0);
    tab_to("[type=radio]");
    browser_press(KEY_DOWN);
    assert_string_equal(shown("#steps-heading"), "dp, step by step");
    tab_to("#slider");
    browser_press(KEY_HOME);
    static const char *const bounds[] = {"0", "0", "1", "3"};
    for (size_t step = 0; step < COUNT_OF(bounds); step++) {
        assert_contains(shown("#step"), formatted("Step %zu", step));
        assert_string_equal(shown("#bound"), bounds[step]);
        browser_press(KEY_RIGHT);
    }
    browser_press(KEY_LEFT);
    assert_contains(shown("#moves"), "edge 1-2 → node 1 moves [1, 4, 2]");
    assert_string_equal(shown("#board .changed td span"), "3 4 5 0 4 0 0 0 0");
    assert_string_equal(shown("#board .changed p"), "min 0 → 3 min 1 → 0");
    assert_contains(shown("#sum"), "0 + 3 + 0 + 0 + 0 = 3");
    browser_press(KEY_END);
    assert_string_equal(shown("#bound"), "4");
    assert_string_equal(shown("#energy"), "its best energy 4");
}

TEST(the_chain_names_its_gaps) {
    open_page(instance("standstill.LG", "--solver trws"), 0);
    assert_string_equal(shown("#chain b"), "0 < 1.5 < 6 = 6");
    assert_string_equal(shown("#chain .gap > :not(small)"),
                        "dual gap < by 1.5 integrality gap < by 4.5 rounding gap =");
    assert_string_equal(browser_text("document.querySelectorAll('#picture .fractional').length"),
                        "4");
}

TEST(a_name_stays_text) {
    put_file("<!--<i>.cfn",
             "{\"problem\": {\"name\": \"p\", \"mustbe\": \"<100\"},"
             " \"variables\": {\"</script><b>\": [\"<u>\", \"&amp;\"], \"y\": 2},"
             " \"functions\": {\"f\": {\"scope\": [0, 1], \"costs\": [1, 2, 3, 4]}}}");
    open_page("'<!--<i>.cfn'", 0);
    assert_string_equal(shown("h1"), "<!--<i>.cfn");
    assert_contains(shown("#picture text"), "</script><b> = <u>");
    assert_contains(shown("#board"), "node </script><b> <u> &amp;");
    assert_string_equal(browser_text("document.querySelectorAll('h3 b, svg b, u, i').length"), "0");
}

TEST(a_failed_campaign_case_opens_at_its_failing_step) {
    put_file("falls.sh",
             "printf 'lpmap-trace 1\\nbound -1e9\\nstep\\nstep\\nbound -2e9\\nstep\\nstep\\n'");
    const outcome campaign = shell("lpmap campaign --exec 'sh falls.sh {}' --cases 1 -o 'a b'");
    assert_contains(campaign.out, "  explain  lpmap explain 'a b/monotone-0.LG' --trace ");
    put_file("campaign.txt", campaign.out);
    assert_int_equal(shell("sed -n 's/^  explain //p' campaign.txt | sh").code, 1);
    shell("mv 'a b/monotone-0.html' case.html");
    browser_open("case.html");
    assert_string_equal(shown("#step"), "Step 3");
    assert_contains(shown("#failures"), "FAILED monotone at this step");
    assert_string_equal(browser_text("document.activeElement.id"), "slider");
}

TEST(a_page_opens_at_a_failure_among_sound_solvers) {
    put_file("bad.trace",
             "lpmap-trace 1\nphi 0 1 : 0 0\nstep\nphi 0 1 : 5 0\nstep\nphi 1 0 : nan 0\n");
    open_page(instance("pair.LG", "--solver trws --trace bad.trace"), 1);
    assert_string_equal(shown("#conclusion"), "trace FAILED monotone at step 2.");
    assert_string_equal(shown("#bound"), "−3");
    assert_string_equal(shown("#board .changed p"), "min 0 → 2 min 0 → −5");
    browser_press(KEY_END);
    assert_string_equal(shown("#bound"), "unknown");
}

static void visit_both_ends_of_every_run(void) {
    browser_text("document.querySelectorAll('[type=radio]').forEach((radio) => { radio.click(); "
                 "for (const value of [0, slider.max]) { slider.value = value; "
                 "slider.dispatchEvent(new Event('input')); } byId('zoom').click(); })");
    assert_string_equal(
        browser_text("/undefined|\\[object|null|NaN/.exec(document.body.innerText)"), "null");
}

TEST(awkward_models_give_a_sensible_page) {
    put_file("dead.uai", "MARKOV 2 2 2 2 1 0 2 0 1 2 0 1 4 1 1 0 0");
    put_file("empty.uai", "MARKOV 0 0");
    shell("lpmap generate grid --size 22x24 -o grid.LG; "
          "lpmap generate random --nodes 20 --labels 10 -o wide.LG");
    const struct {
        const char *arguments, *place, *text;
        int code;
    } pages[] = {
        {instance("alarm.uai", ""), "#tables", "factor 0-1-2 θ 0 1 0 0 0 ∞", 0},
        {instance("empty-polytope.LG", "--solver trws"), "#conclusion",
         "the local polytope is empty", 0},
        {"dead.uai", "#conclusion", "No labeling is finite", 0},
        {"empty.uai", "#size", "0 variables", 0},
        {"wide.LG --solver trws --iterations 2", "#board", "slack by label before", 0},
        {"grid.LG --time-limit 1e-9 --solver trws", "#picture", "22 rows and 24 columns", 3}};
    for (size_t k = 0; k < COUNT_OF(pages); k++) {
        open_page(pages[k].arguments, pages[k].code);
        assert_contains(shown(pages[k].place), pages[k].text);
        visit_both_ends_of_every_run();
    }
    assert_contains(shown("#chain"), "LP unknown");
}

TEST(nothing_is_cut_or_overlaps_on_a_phone_a_tablet_or_paper) {
    enum { PHONE = 390, TABLET = 1024, A4 = 718 }; /* between the usual margins */
    static const int widths[] = {PHONE, TABLET, A4};
    const char *faults = file_text(source_path("tests/support/layout_faults.js"));
    glob_t models;
    assert_int_equal(glob(source_path("instances/*.LG"), 0, NULL, &models), 0);
    shell("lpmap generate grid --size 22x24 -o grid.LG");
    const char *const others[] = {
        "grid.LG --solver trws",
        instance("alarm.uai", formatted("--evidence %s", instance("alarm.evid", "")))};
    for (size_t k = 0; k < models.gl_pathc + COUNT_OF(others); k++) {
        const char *model = k < models.gl_pathc ? formatted("'%s'", models.gl_pathv[k])
                                                : others[k - models.gl_pathc];
        open_page(formatted("%s --iterations 30", model), 0);
        for (size_t size = 0; size < COUNT_OF(widths); size++) {
            browser_emulate(widths[size], widths[size] == A4, false);
            const char *found = browser_text("(redraw(), %s)", faults);
            if (found[0])
                fail_msg("%s at %d pixels: %s", model, widths[size], found);
        }
    }
    globfree(&models);
    assert_contains(shown("#reading"), "--values prob --evidence alarm.evid");
    browser_emulate(1200, false, true);
    assert_string_equal(browser_text("getComputedStyle(document.body).backgroundColor"),
                        "rgb(18, 23, 29)");
    browser_emulate(1200, false, false);
}

static void click(const char *selector) {
    browser_drag(selector, 0);
}

/* The judge recomputes the bound that the page claims at each step. */
static double judged_bound(const char *model) {
    put_file("by-hand.trace", browser_text("traceOf(hand.boards, hand.labeling)"));
    const json_t *report = json_of(shell("lpmap verify %s --trace by-hand.trace --json", model), 0);
    return number_at(json_array_get(json_object_get(report, "solvers"), 0), "bound");
}

TEST(a_student_reaches_the_lp_and_then_map_on_the_triangle) {
    open_page(instance("triangle.LG", ""), 0);
    click("#hand-give");
    assert_string_equal(shown("#hand-bound"), "−1");
    assert_string_equal(shown("#hand-energy"), "1");
    browser_drag("#hand-slider", 40);
    assert_string_not_equal(shown("#hand-bound"), "−1");
    click("#hand-undo");
    click("#hand-ask");
    assert_contains(shown("#hand-hint"), "An MPLP step on edge 0-1 raises the bound by 1");
    click("#hand-take");
    assert_contains(shown("#hand-status"), "You have reached the LP");
    click("#hand-ask");
    assert_contains(shown("#hand-hint"), "Add triplet 0-1-2");
    click("#hand-add");
    click("#hand-step");
    assert_contains(shown("#hand-status"), "You have reached MAP");
    assert_string_equal(shown("#hand-energy"), "1");
    assert_near(judged_bound(instance("triangle.LG", "")), 1, 1e-12);
}

TEST(the_arithmetic_by_hand_is_the_librarys) {
    static const char *const names[] = {"stall.LG", "alarm.uai", "standstill.LG", "big-m.LG"};
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        open_page(instance(names[k], "--solver trws --iterations 1"), 0);
        if (strcmp(names[k], "standstill.LG") == 0)
            assert_contains(shown("#hand-status"), "a fixed point under the LP");
        browser_text(
            "range(24).forEach((n) => { pickLink(7 * n %% present().links.length); showHand(); "
            "byId(n %% 9 == 8 && !byId('hand-clusters').hidden ? 'hand-add' : n %% 3 ? 'hand-step' "
            ": 'hand-give').click(); })");
        assert_near(judged_bound(instance(names[k], "")),
                    strtod(browser_text("boundOf(present())"), NULL), 1e-9);
    }
}

TEST(the_optimum_moves_as_a_cost_is_dragged) {
    open_page(instance("triangle.LG", ""), 0);
    assert_contains(shown("#polytope-status"), "fractional vertex");
    browser_drag("#polytope-costs input", -150);
    assert_contains(shown("#polytope-status"), "The LP is tight");
}

TEST(the_slider_keeps_its_place_and_clusters_are_drawn) {
    open_page(instance("stall.LG", "--solver mplp --solver mplp-tight --step 9"), 0);
    click("#forward");
    browser_text("document.querySelectorAll('[type=radio]')[1].click()");
    assert_contains(shown("#step"), "Step 10");
    assert_contains(shown("#chain"), "its own LP");
    assert_string_not_equal(browser_text("document.querySelectorAll('#picture .region').length"),
                            "0");
    put_file("bare.trace", "lpmap-trace 1\nphi 0 1 : 0 0\n");
    open_page(instance("pair.LG", "--trace bare.trace"), 0);
    assert_null(strstr(shown("#chain"), "rounding gap"));
}

static int close_and_leave(void **state) {
    browser_close();
    return leave_scratch(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {T(the_keyboard_moves_the_slider_and_the_bound_follows),
                                       T(the_chain_names_its_gaps),
                                       T(a_name_stays_text),
                                       T(nothing_is_cut_or_overlaps_on_a_phone_a_tablet_or_paper),
                                       T(a_student_reaches_the_lp_and_then_map_on_the_triangle),
                                       T(the_arithmetic_by_hand_is_the_librarys),
                                       T(the_optimum_moves_as_a_cost_is_dragged),
                                       T(the_slider_keeps_its_place_and_clusters_are_drawn),
                                       T(a_failed_campaign_case_opens_at_its_failing_step),
                                       T(a_page_opens_at_a_failure_among_sound_solvers),
                                       T(awkward_models_give_a_sensible_page)};
    return cmocka_run_group_tests(tests, enter_scratch, close_and_leave);
}
