#include "verdicts.h"

const json_t *verdict_of(const char *arguments, int code) {
    const outcome result = shell("lpmap verify --json %s", arguments);
    if (result.code != code)
        print_error("lpmap verify %s\n", arguments);
    return json_array_get(json_object_get(json_of(result, code), "solvers"), 0);
}

size_t violation_count(const json_t *verdict) {
    return json_array_size(json_object_get(verdict, "violations"));
}

const json_t *violation_of(const json_t *verdict, const char *check) {
    const json_t *violations = json_object_get(verdict, "violations");
    for (size_t k = 0; k < json_array_size(violations); k++)
        if (strcmp(text_at(json_array_get(violations, k), "check"), check) == 0)
            return json_array_get(violations, k);
    fail_msg("'%s' did not fail; first came: %s", check,
             text_at(json_array_get(violations, 0), "message"));
    return NULL;
}

void assert_all_confirmed(const lpmap_verdict *verdict) {
    for (lpmap_check check = 0; check < LPMAP_CHECK_COUNT; check++)
        if (verdict->claims[check].state > LPMAP_CLAIM_CONFIRMED)
            fail_msg("%s: %s is %s: %s", verdict->name, lpmap_check_name(check),
                     lpmap_claim_state_name(verdict->claims[check].state),
                     verdict->claims[check].reason);
    assert_true(lpmap_verdict_passed(verdict));
}

const char *state_of(const json_t *verdict, const char *claim) {
    const json_t *claims = json_object_get(verdict, "claims");
    for (size_t k = 0; k < json_array_size(claims); k++)
        if (strcmp(text_at(json_array_get(claims, k), "claim"), claim) == 0)
            return text_at(json_array_get(claims, k), "state");
    return "not made";
}

void need_program(const char *name) {
    if (shell("command -v %s", name).code != 0)
        skip();
}

void compile_plugin(const char *source, const char *object) {
    const outcome result = shell("${CC:-cc} -std=gnu11 -shared -fPIC -I'%s' '%s' -o %s",
                                 source_path("src"), source, object);
    assert_string_equal(result.err, "");
    assert_int_equal(result.code, 0);
}

bool has_verified_checker(void) {
    return shell("command -v lpmap-verified-check").code == 0;
}
