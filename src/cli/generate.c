#include "cli/saving.h"

#include <math.h>
#include <string.h>

const char *const graph_names[] = {"chain", "tree", "grid", "complete", "random", NULL};
const char *const cost_names[] = {"dense", "potts",      "truncated-linear", "truncated-quadratic",
                                  "ising", "spin-glass", "submodular",       NULL};

typedef struct generate_request {
    const char *family, *edges, *size;
    const char *left, *right, *image;
    double coupling, truncation; /* NaN if not given */
    int costs, graph;            /* -1 if not given */
    size_t nodes, rows, columns, seed;
    lpmap_recipe recipe;
    bool json;
} generate_request;

/* "30x20", or "30" for a square. */
static bool parse_size(generate_request *request) {
    char rows[32];
    const size_t length = strcspn(request->size, "xX");
    snprintf(rows, sizeof rows, "%.*s", (int)length, request->size);
    const char *columns = request->size[length] ? request->size + length + 1 : rows;
    if (parse_count(rows, &request->rows) && parse_count(columns, &request->columns) &&
        request->rows > 0 && request->columns > 0)
        return true;
    complain("--size must be like 30x20, not '%s'", request->size);
    return false;
}

static bool choose_shape(generate_request *request) {
    lpmap_recipe *recipe = &request->recipe;
    if (request->size && !parse_size(request))
        return false;
    if (recipe->graph == LPMAP_GRAPH_GRID && request->nodes > 0) {
        complain("a grid takes --size ROWSxCOLUMNS, not --nodes");
        return false;
    }
    if (recipe->graph != LPMAP_GRAPH_GRID && (request->rows > 0 || request->columns > 0)) {
        complain("only a grid has rows and columns; a %s graph takes --nodes",
                 graph_names[recipe->graph]);
        return false;
    }
    if (request->nodes > 0)
        recipe->nodes = request->nodes;
    if (request->rows > 0 || request->columns > 0) {
        recipe->rows = request->rows ? request->rows : request->columns;
        recipe->columns = request->columns ? request->columns : request->rows;
    }
    return true;
}

/* The family names the graph or the costs, and an option names the other. */
static bool choose_recipe(generate_request *request) {
    const int graph = lpmap_find_word(graph_names, request->family);
    const int costs = lpmap_find_word(cost_names, request->family);
    if (graph < 0 && costs < 0) {
        complain("there is no family '%s'; see 'lpmap generate --help'", request->family);
        return false;
    }
    if ((graph >= 0 && request->graph >= 0) || (costs >= 0 && request->costs >= 0)) {
        complain("the family %s sets --%s already", request->family,
                 graph >= 0 ? "graph" : "costs");
        return false;
    }
    if (graph >= 0 || request->graph >= 0)
        request->recipe.graph = (lpmap_graph_family)(graph >= 0 ? graph : request->graph);
    if (costs >= 0 || request->costs >= 0)
        request->recipe.costs = (lpmap_cost_family)(costs >= 0 ? costs : request->costs);
    if (!isnan(request->coupling))
        request->recipe.coupling = request->coupling;
    if (!isnan(request->truncation))
        request->recipe.truncation = request->truncation;
    request->recipe.seed = request->seed;
    return choose_shape(request);
}

static lpmap_status make_hamiltonian(const char *path, lpmap_model **model, lpmap_error *error) {
    lpmap_graph graph;
    size_t first_vertex;
    lpmap_status status = lpmap_read_edge_list(path, &graph, &first_vertex, error);
    if (status == LPMAP_OK && first_vertex > 0)
        complain("warning: %s has no vertex 0, so label k stands for vertex k + 1", path);
    if (status == LPMAP_OK)
        status = lpmap_generate_hamiltonian(&graph, model, error);
    lpmap_graph_free(&graph);
    return status;
}

/* An option that was not given becomes 0, the library's default. */
static bool take_whole(const char *name, double given, size_t *whole) {
    if (given < 1 || given > 1e15 || given > floor(given)) {
        complain("an image's costs are integers, so --%s must be a whole number from 1, not %.15g",
                 name, given);
        return false;
    }
    *whole = isnan(given) ? 0 : (size_t)given;
    return true;
}

static lpmap_status make_from_images(const generate_request *request,
                                     const lpmap_image_options *options, lpmap_model **model,
                                     lpmap_error *error) {
    lpmap_image first, right = {0};
    lpmap_status status =
        lpmap_read_png(request->image ? request->image : request->left, &first, error);
    if (status == LPMAP_OK && request->right)
        status = lpmap_read_png(request->right, &right, error);
    if (status == LPMAP_OK)
        status = request->right ? lpmap_generate_stereo(&first, &right, options, model, error)
                                : lpmap_generate_denoise(&first, options, model, error);
    lpmap_image_free(&first);
    lpmap_image_free(&right);
    return status;
}

/* The families that no recipe describes. */
enum { CYCLE, HAMILTONIAN, STEREO, DENOISE };
static const char *const special_names[] = {"frustrated-cycle", "hamiltonian", "stereo", "denoise",
                                            NULL};

static bool options_suit(const generate_request *request, int special) {
    const bool sets_family = request->graph >= 0 || request->costs >= 0;
    const bool sets_grid = request->size || request->rows > 0 || request->columns > 0;
    const bool of_images = special == STEREO || special == DENOISE;
    if (of_images && (sets_family || sets_grid || request->nodes > 0))
        complain("%s takes its grid and its costs from the image", request->family);
    else if (special >= 0 && !of_images && (sets_family || sets_grid || request->recipe.labels > 0))
        complain("%s has its own graph, labels and costs", request->family);
    else if ((special == HAMILTONIAN) != (request->edges != NULL))
        complain("the family hamiltonian, and no other, needs --edges FILE");
    else if (special == STEREO ? !request->left || !request->right
                               : request->left || request->right)
        complain("the family stereo, and no other, needs --left PNG and --right PNG");
    else if ((special == DENOISE) != (request->image != NULL))
        complain("the family denoise, and no other, needs --image PNG");
    else
        return true;
    return false;
}

/* NULL after a complaint. */
static lpmap_model *make_model(generate_request *request) {
    const int special = lpmap_find_word(special_names, request->family);
    if (!options_suit(request, special))
        return NULL;
    lpmap_model *model = NULL;
    lpmap_error error;
    lpmap_status status = LPMAP_OK;
    lpmap_image_options options = {.labels = request->recipe.labels};
    if (special == HAMILTONIAN)
        status = make_hamiltonian(request->edges, &model, &error);
    else if (special == CYCLE)
        status =
            lpmap_generate_frustrated_cycle(request->nodes ? request->nodes : 3, &model, &error);
    else if (special < 0 && choose_recipe(request))
        status = lpmap_generate(&request->recipe, &model, &error);
    else if (special >= 0 && take_whole("coupling", request->coupling, &options.coupling) &&
             take_whole("truncation", request->truncation, &options.truncation))
        status = make_from_images(request, &options, &model, &error);
    if (status != LPMAP_OK)
        complain_of(&error);
    return model;
}

static exit_code run(const command *self, char **arguments) {
    generate_request request = {.costs = -1,
                                .graph = -1,
                                .coupling = NAN,
                                .truncation = NAN,
                                .seed = 1,
                                .recipe = lpmap_recipe_defaults()};
    lpmap_recipe *recipe = &request.recipe;
    model_output output;
    init_model_output(&output);
    const option own[] = {
        {.more = output.table},
        {"graph", NULL, "for a family of costs (default grid)", .choice = &request.graph,
         .choices = graph_names},
        {"costs", "NAME", "for a family of graphs (default dense)", .choice = &request.costs,
         .choices = cost_names},
        {"nodes", "N", "of any graph but a grid (default 10; 3 for the cycle)",
         .count = &request.nodes, .least = 1, .most = 1e15},
        {"size", "RxC", "of a grid (default 4x4)", .text = &request.size},
        {"rows", "R", "the same, one at a time", .count = &request.rows, .least = 1, .most = 1e15},
        {"columns", "C", "likewise", .count = &request.columns, .least = 1, .most = 1e15},
        {"labels", "K", "of each variable (default 3; 2 for ising and spin-glass)",
         .count = &recipe->labels, .least = 1, .most = (double)LPMAP_MAX_LABELS},
        {"density", "P", "the chance of each edge in a random graph (default 0.3)",
         .number = &recipe->density, .most = 1},
        {"coupling", "W", "the size of edge costs; unary ones are in [0, 1) (default 1)",
         .number = &request.coupling, .least = -1e100, .most = 1e100},
        {"truncation", "T", "where truncated costs level off (default 2)",
         .number = &request.truncation, .most = 1e100},
        {"edges", "FILE", "the graph of hamiltonian: two vertex numbers a line",
         .text = &request.edges},
        {"left", "PNG", "the left view of stereo, whose pixels are the variables",
         .text = &request.left},
        {"right", "PNG", "the right view, of the same size", .text = &request.right},
        {"image", "PNG", "the picture that denoise cleans", .text = &request.image},
        {"seed", "S", "the same seed gives the same file (default 1)", .count = &request.seed,
         .most = 9e18},
        {"json", NULL, "print one JSON object", .flag = &request.json},
        {0}};
    exit_code code;
    if (!parse_command(self, arguments, own, &request.family, 1, &code))
        return code;
    if (!can_save(self, &output))
        return EXIT_BAD_INPUT;
    lpmap_model *model = make_model(&request);
    code = model ? save_model(&output, model, request.json, "seed", json_size(request.seed))
                 : EXIT_BAD_INPUT;
    lpmap_model_free(model);
    return code;
}

const command generate_command = {
    "generate",
    "FAMILY -o FILE",
    "Write a seeded model, or one made from images",
    "FAMILY is one of these. A graph takes --costs, and costs take --graph.\n"
    "  graphs   chain, tree, grid, complete, random\n"
    "  costs    dense, potts, truncated-linear, truncated-quadratic, ising, spin-glass, "
    "submodular\n"
    "  others   frustrated-cycle; hamiltonian, whose finite labelings are the cycles of --edges\n"
    "  images   stereo (by default 16 labels, coupling 20, truncation 2); denoise (32 grey "
    "levels,\n"
    "           a coupling of 0.6 levels, no truncation). Save as .wcsp, which shares tables.\n"
    "Examples: lpmap generate grid --size 10x10 --labels 4 --costs potts -o potts.LG\n"
    "          lpmap generate stereo --left left.png --right right.png -o stereo.wcsp",
    .run = run,
    .takes_names = true};
