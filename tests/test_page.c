/* The page of `explain`, in one headless Chromium. Anything in its console fails a test. */
#include "support/browser.h"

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
    assert_string_equal(shown(".changed td span"), "3 4 5 0 4 0 0 0 0");
    assert_string_equal(shown(".changed p"), "min 0 → 3 min 1 → 0");
    assert_contains(shown("#sum"), "0 + 3 + 0 + 0 + 0 = 3");
    browser_press(KEY_END);
    assert_string_equal(shown("#bound"), "4");
    assert_string_equal(shown("#energy"), "best energy 4");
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
    assert_string_equal(shown(".changed p"), "min 0 → 2 min 0 → −5");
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

static int close_and_leave(void **state) {
    browser_close();
    return leave_scratch(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {T(the_keyboard_moves_the_slider_and_the_bound_follows),
                                       T(the_chain_names_its_gaps),
                                       T(a_name_stays_text),
                                       T(a_failed_campaign_case_opens_at_its_failing_step),
                                       T(a_page_opens_at_a_failure_among_sound_solvers),
                                       T(awkward_models_give_a_sensible_page)};
    return cmocka_run_group_tests(tests, enter_scratch, close_and_leave);
}
