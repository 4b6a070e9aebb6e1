/* Structured learning with a nonlinear top, after Graber, Meshi and Schwing (NeurIPS 2018), and an
 * audit of the MAP inference inside it. <lpmap/lpmap.h> does not include this header.
 *
 * A predictor maximises a score; the models that it hands to a solver have cost = -score.
 * Training and prediction hold OpenBLAS to one thread while they run. */
#ifndef LPMAP_LEARN_H
#define LPMAP_LEARN_H

#include <lpmap/solver.h>

LPMAP_BEGIN_DECLS

#define LPMAP_MAX_WORD ((size_t)256)         /* letters */
#define LPMAP_MAX_TAGS ((size_t)5000)        /* labels of an ARFF file */
#define LPMAP_MAX_FEATURES ((size_t)1 << 20) /* of a letter or an ARFF row; an image's pixels */
#define LPMAP_MAX_DATA_VALUES                                                                      \
    ((size_t)500000000)                  /* features and labels of all examples together           \
                                          */
#define LPMAP_MAX_PAIRS ((size_t)100000) /* edges between tags */
#define LPMAP_MAX_UNITS ((size_t)100000) /* of a hidden layer, as an option */
#define LPMAP_MAX_WEIGHTS ((size_t)50000000)

typedef enum lpmap_task {
    LPMAP_TASK_WORDS,       /* a letter table; a chain */
    LPMAP_TASK_MULTILABEL,  /* ARFF; edges between the tags that most often occur together */
    LPMAP_TASK_TAGGING,     /* ARFF; a complete graph */
    LPMAP_TASK_SEGMENTATION /* a folder with images/ and masks/; a binary grid */
} lpmap_task;

/* How the potentials that a labeling selects become its score. */
typedef enum lpmap_predictor_kind {
    LPMAP_KIND_UNARY,      /* the sum, without edges */
    LPMAP_KIND_DEEPSTRUCT, /* the sum */
    LPMAP_KIND_LINEARTOP,  /* a weighted sum */
    LPMAP_KIND_NLTOP,      /* a network */
    LPMAP_KIND_ORACLE      /* a network that also sees the true labeling: a diagnostic */
} lpmap_predictor_kind;

typedef enum lpmap_inference_method {
    LPMAP_INFERENCE_DEFAULT,     /* in training, to relinearise; later, what training was given */
    LPMAP_INFERENCE_RELINEARISE, /* MAP on the top's tangent, keeping the best true score */
    LPMAP_INFERENCE_SADDLE,      /* the published saddle-point loop */
    LPMAP_INFERENCE_SPEN         /* gradient ascent on binary beliefs; training relinearises */
} lpmap_inference_method;

/* The names that the command line uses, in the order of each enum and ending with NULL. */
extern const char *const lpmap_task_names[];
extern const char *const lpmap_kind_names[];
extern const char *const lpmap_inference_names[];

typedef struct lpmap_dataset lpmap_dataset;
typedef struct lpmap_predictor lpmap_predictor;

/* ---- Data ---- */

/* The task, features and tags of a data set, or those that a predictor was trained on. It lasts as
 * long as its owner. */
typedef struct lpmap_data_shape lpmap_data_shape;

const lpmap_data_shape *lpmap_dataset_shape(const lpmap_dataset *data);
const lpmap_data_shape *lpmap_predictor_shape(const lpmap_predictor *predictor);
lpmap_task lpmap_shape_task(const lpmap_data_shape *shape);

/* Zero is the default for every field. A list is text such as "0,2-9". */
typedef struct lpmap_data_options {
    const char *folds, *except_folds;       /* lists; letter tables alone have folds */
    const char *examples, *except_examples; /* lists of places in the file, from 0 */
    size_t length;                          /* only the words of this many letters */
    size_t limit;                           /* only the first so many of those that are left */

    /* Which attributes of an ARFF file are tags: the first of these that is given. Failing all, a
     * "-C N" in the relation's name tells, or else NAME.xml beside NAME[-train|-test].arff. */
    const lpmap_data_shape *like; /* data of any task that does not fit it is refused */
    const char *label_file;       /* Mulan's XML */
    size_t label_count;           /* the last so many */
} lpmap_data_options;

/* Text may be compressed, or "-". A selection of no example is refused. `options` may be NULL. */
lpmap_status lpmap_read_dataset(lpmap_task task, const char *path,
                                const lpmap_data_options *options, lpmap_dataset **data,
                                lpmap_error *error);
void lpmap_dataset_free(lpmap_dataset *data);
size_t lpmap_example_count(const lpmap_dataset *data);

/* Writes a small data set in the task's format. The seed draws the examples, and not the rule
 * behind them, so another seed gives test data. A `count` of 0 is the default. */
lpmap_status lpmap_write_synthetic_data(lpmap_task task, const char *path, size_t count,
                                        uint64_t seed, lpmap_error *error);

/* Likewise, words that obey a rule which no pairwise model can express. */
lpmap_status lpmap_write_progressions(const char *path, size_t count, uint64_t seed,
                                      lpmap_error *error);

/* ---- Inference. Zero is the default for every field. ---- */

typedef struct lpmap_inference_options {
    lpmap_inference_method method; /* for a nonlinear top; the other kinds need one MAP */
    size_t steps;                  /* 10 tangents (2 in training), 100 saddle or 500 SPEN steps */
    double step_size;              /* up to 1; 0.5 in the saddle-point loop and 0.1 in SPEN */
    const lpmap_solver *solver;    /* of each inner MAP; "trws" */
    size_t iterations;             /* of that solver, at most; 10 in training and 100 later */
} lpmap_inference_options;

/* ---- Training ---- */

/* A descent with one rate and decay, after some epochs. */
typedef struct lpmap_training_state {
    lpmap_predictor_kind stage;
    double rate, decay;
    size_t epochs;
    double hinge;      /* the mean over the last epoch; NaN before the first */
    double validation; /* F1 for multilabel, mean IoU for segmentation, else label accuracy */
} lpmap_training_state;

typedef enum lpmap_training_event {
    LPMAP_TRAINED_EPOCH,
    LPMAP_TRAINED_TRIAL, /* with the best epoch of one rate and decay */
    LPMAP_TRAINED_STAGE  /* with the state that is kept: after 0 epochs, if none helped */
} lpmap_training_event;

/* Zero is the default for every field. */
typedef struct lpmap_train_options {
    lpmap_predictor_kind kind;
    const lpmap_dataset *validation; /* NULL holds out a sixth of the data, whatever the seed */
    const lpmap_predictor *from;     /* an earlier stage to go on from, with its layers and graph */
    uint64_t seed;

    size_t hidden;     /* units of the unary network; for segmentation, channels */
    bool second_order; /* words: also join letters i and i + 2 */
    size_t pairs;      /* multilabel: edges; 500 */
    size_t top_hidden; /* words and tags: units of a nonlinear top; 256 to 1000 */
    bool sigmoid_top;  /* multilabel: in place of leaky ReLUs */
    bool transform;    /* tagging, under a nonlinear top: two MLPs transform the potentials */

    size_t epochs; /* of each trial, at most */
    size_t batch;
    double rate;  /* 0 chooses it on the validation data */
    double decay; /* likewise; a negative number for none */
    lpmap_inference_options inference;

    double time_limit; /* in seconds */
    lpmap_monitor monitor;
    void (*report)(void *context, lpmap_training_event event, const lpmap_training_state *state);
    void *report_context;
} lpmap_train_options;

typedef struct lpmap_training {
    size_t examples, validation_examples;
    size_t stage_count;
    lpmap_training_state stages[3];
    bool complete; /* if not, a limit ended it, and the predictor is the best one until then */
    double seconds;
} lpmap_training;

/* Trains the unaries, then the edges, then the top. The same data, options, processor and OpenBLAS
 * give the same weights, with or without `from`. `training` may be NULL. */
lpmap_status lpmap_train(const lpmap_dataset *data, const lpmap_train_options *options,
                         lpmap_predictor **predictor, lpmap_training *training, lpmap_error *error);
void lpmap_predictor_free(lpmap_predictor *predictor);
lpmap_predictor_kind lpmap_kind_of(const lpmap_predictor *predictor);
size_t lpmap_weight_count(const lpmap_predictor *predictor);

/* Weights read back bit for bit, and a damaged file is refused. A failed write leaves the old file
 * whole. */
lpmap_status lpmap_write_weights(const lpmap_predictor *predictor, const char *path,
                                 lpmap_error *error);
lpmap_status lpmap_read_weights(const char *path, lpmap_predictor **predictor, lpmap_error *error);

/* ---- Prediction ---- */

/* With SPEN inference each is taken over five starts. Those from `precision` on need two labels. */
typedef struct lpmap_metrics {
    double label_accuracy;
    double example_accuracy;      /* of examples with no wrong label */
    double wrong_labels;          /* for each example */
    double precision, recall, f1; /* each taken for an example, then averaged */
    double f1_of_averages;        /* 2PR / (P + R) of those two averages */
    double mean_iou;              /* of both classes, over all pixels */
} lpmap_metrics;

/* The first four counts sum to the inner MAPs. */
typedef struct lpmap_audit {
    size_t proved_optimal;     /* by the LP */
    size_t enumerated_optimal; /* optimal, but enumeration alone shows it */
    size_t suboptimal;         /* a better labeling is known */
    size_t undecided;
    size_t false_claims; /* a bound above a labeling's energy, or a wrong claim of optimality */
    size_t enumerated;   /* answers under a nonlinear top, compared with every labeling */
    size_t found_best;   /* those that had the best true score */
} lpmap_audit;

#define LPMAP_DEFAULT_ENUMERATION 20000

/* Zero is the default for every field. */
typedef struct lpmap_predict_options {
    lpmap_inference_options inference;
    uint64_t seed; /* of SPEN's starts */
    bool verify;
    size_t max_labelings;     /* that the audit puts through the top, for one example */
    const char *model_folder; /* gets each inner model, as example-N-map-K.LG */
    double time_limit;        /* in seconds */
    lpmap_monitor monitor;
} lpmap_predict_options;

typedef struct lpmap_prediction {
    bool complete;   /* no limit cut the examples or their audit short */
    size_t examples; /* those that were done */
    size_t *labels;  /* of their nodes, one example after another; from SPEN's first start */
    lpmap_inference_method method; /* the one used; DEFAULT where one MAP was enough */
    lpmap_metrics metrics;
    size_t inner_maps;
    lpmap_audit audit; /* zero without `verify` */
    double seconds;
} lpmap_prediction;

/* `options` may be NULL. */
lpmap_status lpmap_predict(const lpmap_predictor *predictor, const lpmap_dataset *data,
                           const lpmap_predict_options *options, lpmap_prediction *prediction,
                           lpmap_error *error);
void lpmap_prediction_free(lpmap_prediction *prediction);

/* Writes a line for each example: its place in the data, a tab, and its word or its labels as
 * digits. A failed write leaves the old file whole. */
lpmap_status lpmap_write_prediction(const lpmap_dataset *data, const lpmap_prediction *prediction,
                                    const char *path, lpmap_error *error);

LPMAP_END_DECLS

#endif
