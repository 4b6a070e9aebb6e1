#include "parsers.h"

#include <lpmap/learn.h>
#include <math.h>

#include <stdio.h>
#include <string.h>
#include <zlib.h>

/* Three variables with 2, 3 and 2 labels, on a cycle, with one forbidden entry. */
static const char host_text[] = "MARKOV 3 2 3 2 4 1 0 2 0 1 2 1 2 2 0 2 "
                                "2 0 -1 6 0 -1 -2 -3 -inf -1 6 -1 0 0 -2 -1 0 4 -1 0 0 -1";

static bool save(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "w");
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    return file && fclose(file) == 0 && written;
}

static const char *host_path(void) {
    return save("host.LG", host_text, strlen(host_text)) ? "host.LG" : "";
}

static parse_result refusal(const lpmap_error *error, const char *path) {
    const bool located = error->status == LPMAP_ERROR_MEMORY || strstr(error->message, path);
    return (parse_result){false, located ? NULL : "the refusal does not name the file"};
}

static bool is_small(const lpmap_model *model) {
    double entries = 0;
    for (size_t i = 0; i < lpmap_variable_count(model); i++)
        entries += (double)lpmap_label_count(model, i);
    for (size_t f = 0; f < lpmap_factor_count(model); f++) {
        double size = 1;
        for (size_t k = 0; k < lpmap_factor_arity(model, f); k++)
            size *= (double)lpmap_label_count(model, lpmap_factor_scope(model, f)[k]);
        entries += size;
    }
    return entries <= 1000;
}

/* Compares the energies of a few labelings, for models of at most 1000 variables. */
static bool look_alike(const lpmap_model *a, const lpmap_model *b) {
    if (lpmap_variable_count(a) != lpmap_variable_count(b) ||
        lpmap_factor_count(a) != lpmap_factor_count(b))
        return false;
    size_t labeling[1000];
    uint64_t random = 1;
    for (int trial = 0; trial < 8; trial++) {
        for (size_t i = 0; i < lpmap_variable_count(a); i++) {
            random = random * 6364136223846793005U + 1;
            labeling[i] = (size_t)(random >> 33) % lpmap_label_count(a, i);
        }
        if (lpmap_energy(a, labeling) != lpmap_energy(b, labeling))
            return false;
    }
    return true;
}

static parse_result load(const char *path, lpmap_read_options options) {
    lpmap_model *model, *copy = NULL;
    lpmap_error error;
    if (lpmap_read_model(path, &options, &model, NULL, &error) != LPMAP_OK)
        return refusal(&error, options.evidence ? options.evidence : path);
    const bool survives =
        !is_small(model) ||
        (lpmap_write_model_as(model, "copy.LG",
                              &(lpmap_write_options){.drop_bound = true, .blur = true}, NULL,
                              NULL) == LPMAP_OK &&
         lpmap_read_model("copy.LG", NULL, &copy, NULL, NULL) == LPMAP_OK &&
         look_alike(model, copy));
    lpmap_model_free(model);
    lpmap_model_free(copy);
    return (parse_result){true,
                          survives ? NULL : "the model is not the same once written and read"};
}

static parse_result parse_model(const char *path) {
    return load(path, (lpmap_read_options){0});
}

static parse_result parse_with_whole_units_too(const char *path) {
    const parse_result whole = load(path, (lpmap_read_options){.whole_units = true});
    return whole.fault ? whole : parse_model(path);
}

static parse_result parse_uai_both_ways(const char *path) {
    const parse_result as_probabilities =
        load(path, (lpmap_read_options){.values = LPMAP_VALUES_PROB});
    return as_probabilities.fault ? as_probabilities
                                  : load(path, (lpmap_read_options){.values = LPMAP_VALUES_LOG});
}

static parse_result parse_evidence_file(const char *path) {
    return load(host_path(), (lpmap_read_options){.evidence = path});
}

static parse_result parse_edges(const char *path) {
    lpmap_graph graph;
    lpmap_error error;
    if (lpmap_read_edge_list(path, &graph, NULL, &error) != LPMAP_OK)
        return refusal(&error, path);
    parse_result result = {true, NULL};
    for (size_t k = 0; k < graph.edge_count; k++)
        if (graph.edges[k].from >= graph.vertex_count || graph.edges[k].to >= graph.vertex_count)
            result.fault = "an edge leaves the graph";
    lpmap_graph_free(&graph);
    return result;
}

/* Found once, since the LP would take most of a fuzzer's time. */
static lpmap_model *host;
static lpmap_truth host_truth;

static bool load_host(void) {
    return host || (lpmap_read_model(host_path(), NULL, &host, NULL, NULL) == LPMAP_OK &&
                    lpmap_find_truth(host, NULL, &host_truth, NULL) == LPMAP_OK);
}

static parse_result parse_trace(const char *path) {
    if (!load_host())
        return (parse_result){false, "the host model does not load"};
    lpmap_verdict verdict;
    lpmap_error error;
    if (lpmap_verify_subject(host, &host_truth, &(lpmap_subject){.trace = path}, NULL, NULL,
                             &verdict, &error) != LPMAP_OK)
        return refusal(&error, path);
    const bool wrong = lpmap_verdict_passed(&verdict) && verdict.outcome == LPMAP_OUTCOME_OPTIMAL &&
                       verdict.energy != host_truth.map;
    lpmap_verdict_free(&verdict);
    return (parse_result){true, wrong ? "a labeling that is not optimal passed as such" : NULL};
}

static parse_result parse_labeling(const char *path) {
    if (!load_host())
        return (parse_result){false, "the host model does not load"};
    size_t labeling[3];
    lpmap_assessment found;
    lpmap_error error;
    if (lpmap_read_labeling(host, path, labeling, NULL, &error) != LPMAP_OK)
        return refusal(&error, path);
    if (lpmap_assess_labeling(host, &host_truth, labeling, &found, NULL) != LPMAP_OK)
        return (parse_result){true, "a label is out of range"};
    const bool wrong = (found.quality == LPMAP_QUALITY_OPTIMAL) != (found.energy == host_truth.map);
    return (parse_result){true, wrong ? "the labeling is misjudged" : NULL};
}

static bool is_true_of_host(const lpmap_proof_verdict *verdict) {
    return verdict->lower <= host_truth.map &&
           verdict->upper ==
               (verdict->labeling ? lpmap_energy(host, verdict->labeling) : INFINITY) &&
           (verdict->status != LPMAP_PROOF_OPTIMAL || verdict->upper == host_truth.map);
}

static parse_result parse_certificate(const char *path) {
    if (!load_host())
        return (parse_result){false, "the host model does not load"};
    lpmap_proof_verdict verdict;
    lpmap_error error;
    if (lpmap_check_certificate(host, 0, path, &verdict, &error) != LPMAP_OK)
        return refusal(&error, path);
    if (verdict.status == LPMAP_PROOF_REJECTED)
        return (parse_result){false, strstr(verdict.reason, path) ? NULL : "a bare rejection"};
    const bool is_true = is_true_of_host(&verdict);
    lpmap_proof_verdict_free(&verdict);
    if (lpmap_write_vipr(host, 0, path, "/dev/null", &verdict, NULL) == LPMAP_OK)
        lpmap_proof_verdict_free(&verdict);
    return (parse_result){true, is_true ? NULL : "a false statement is accepted"};
}

/* Whatever is accepted must be fit to train on. */
static parse_result load_dataset(lpmap_task task, const char *path, lpmap_data_options options) {
    lpmap_dataset *data;
    lpmap_predictor *predictor;
    lpmap_error error;
    if (lpmap_read_dataset(task, path, &options, &data, &error) != LPMAP_OK)
        return refusal(&error, options.label_file ? options.label_file : path);
    const lpmap_train_options brief = {LPMAP_KIND_DEEPSTRUCT, data,        .hidden = 2,
                                       .epochs = 1,           .rate = 0.1, .decay = -1};
    const lpmap_status status = lpmap_train(data, &brief, &predictor, NULL, NULL);
    lpmap_predictor_free(predictor);
    lpmap_dataset_free(data);
    return (parse_result){true, status == LPMAP_OK ? NULL : "the data cannot be trained on"};
}

static parse_result parse_letters(const char *path) {
    return load_dataset(LPMAP_TASK_WORDS, path, (lpmap_data_options){0});
}

static parse_result parse_arff(const char *path) {
    return load_dataset(LPMAP_TASK_MULTILABEL, path, (lpmap_data_options){0});
}

static parse_result parse_label_file(const char *path) {
    static const char rows[] = "@attribute f real\n@attribute a {0,1}\n@attribute b {0,1}\n"
                               "@data\n0.5,0,1\n";
    const parse_result result = load_dataset(
        LPMAP_TASK_MULTILABEL, save("host.arff", rows, strlen(rows)) ? "host.arff" : "",
        (lpmap_data_options){.label_file = path});
    return result.accepted ? result : (parse_result){false, NULL}; /* either file may be named */
}

static size_t file_bytes(const char *path, unsigned char *bytes, size_t capacity) {
    FILE *file = fopen(path, "r");
    const size_t size = file ? fread(bytes, 1, capacity, file) : 0;
    return file && fclose(file) == 0 ? size : 0;
}

static parse_result load_weights(const char *path) {
    lpmap_predictor *predictor;
    lpmap_error error;
    if (lpmap_read_weights(path, &predictor, &error) != LPMAP_OK)
        return refusal(&error, path);
    const lpmap_status status = lpmap_write_weights(predictor, "copy.weights", NULL);
    lpmap_predictor_free(predictor);
    return (parse_result){true, status == LPMAP_OK ? NULL : "the weights cannot be written"};
}

/* As it is, and then with its checksum mended, or no fuzzer would get past that. */
static parse_result parse_weights(const char *path) {
    unsigned char bytes[4096], copy[sizeof bytes];
    const parse_result as_it_is = load_weights(path);
    const size_t size = file_bytes(path, bytes, sizeof bytes);
    if (as_it_is.fault || size < 8)
        return as_it_is;
    const uint64_t checksum = crc32_z(0, bytes, size - 8);
    for (size_t k = 0; k < 8; k++)
        bytes[size - 8 + k] = (unsigned char)(checksum >> 8 * k);
    parse_result mended = load_weights(save(path, bytes, size) ? path : "");
    if (mended.accepted && bytes[0] == 'l' &&
        (file_bytes("copy.weights", copy, sizeof copy) != size || memcmp(bytes, copy, size) != 0))
        mended.fault = "the weights are not the same once read and written";
    return (parse_result){as_it_is.accepted, mended.fault};
}

const parser_target parser_targets[] = {{"uai", "input.uai", parse_uai_both_ways},
                                        {"wcsp", "input.wcsp", parse_with_whole_units_too},
                                        {"cfn", "input.cfn", parse_with_whole_units_too},
                                        {"fg", "input.fg", parse_model},
                                        {"wcnf", "input.wcnf", parse_with_whole_units_too},
                                        {"qpbo", "input.qpbo", parse_model},
                                        {"maxcut", "input.mc", parse_model},
                                        {"bif", "input.bif", parse_model},
                                        {"dd", "input.dd", parse_model},
                                        {"ad3", "input.ad3", parse_model},
                                        {"evidence", "input.evid", parse_evidence_file},
                                        {"edges", "input.edges", parse_edges},
                                        {"trace", "input.trace", parse_trace},
                                        {"labeling", "input.sol", parse_labeling},
                                        {"certificate", "input.cert", parse_certificate},
                                        {"letters", "input.data", parse_letters},
                                        {"arff", "input.arff", parse_arff},
                                        {"mulan", "input.xml", parse_label_file},
                                        {"weights", "input.weights", parse_weights},
                                        {0}};

parse_result feed_parser(const parser_target *target, const void *bytes, size_t size) {
    if (!save(target->file, bytes, size))
        return (parse_result){false, "the input cannot be saved"};
    return target->parse(target->file);
}
