/* The tokens of one record. LPMAP_ERROR_INPUT is a rejection, which still lacks its file and line.
 */
#ifndef LPMAP_VERIFY_PROOF_CHECK_TOKENS_H
#define LPMAP_VERIFY_PROOF_CHECK_TOKENS_H

#include "verify/proof/checker.h"

#define REJECT(proof, ...) FAIL((proof)->text->error, LPMAP_ERROR_INPUT, __VA_ARGS__)

bool is_digits(const char *text);
bool is_integer(const char *text);

/* Goes to the next token of the line, which is empty at its end. */
lpmap_status next_in_record(checker *proof);
lpmap_status reject_token(const checker *proof, const char *expected);
lpmap_status expect_record_end(const checker *proof);

/* Each of these goes past what it has read. */
lpmap_status take_keyword(checker *proof, const char *keyword, const char *expected);
lpmap_status take_scope(checker *proof, check_scope *scope);

/* `what` is "a variable" or "a label", of which there are `count`. */
lpmap_status take_index(checker *proof, const char *what, size_t count, size_t *index);

#endif
