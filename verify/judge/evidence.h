/* One pool of evidence about MAP, for all the verdicts of a run. */
#ifndef JUDGE_EVIDENCE_H
#define JUDGE_EVIDENCE_H

#include <lpmap/verify.h>

/* Decides a new verdict on a pool of its own. It searches unless the truth is `pooled`. */
lpmap_status decide_alone(const lpmap_truth *truth, lpmap_monitor monitor, lpmap_verdict *verdict,
                          lpmap_error *error);

#endif
