// A plug-in in C++: each variable takes half of every message, and gives half of its slack back.
#include <lpmap/lpmap.h>

#include <vector>

namespace {

void iterate(lpmap_run *run, void * /*state*/) {
    const lpmap_model *model = lpmap_run_model(run);
    for (size_t i = 0; i < lpmap_variable_count(model); i++) {
        const size_t degree = lpmap_degree(model, i);
        std::vector<double> message(lpmap_label_count(model, i));
        for (size_t k = 0; k < degree; k++) {
            lpmap_message(run, lpmap_variable_link(model, i, k), message.data());
            lpmap_add_phi(run, lpmap_variable_link(model, i, k), 0.5, message.data());
        }
        lpmap_end_step(run, "half of each message", i);
        const std::vector<double> weights(degree, 0.5 / static_cast<double>(degree));
        lpmap_distribute(run, i, weights.data());
    }
}

constexpr lpmap_solver describe() {
    lpmap_solver solver{};
    solver.name = "damped";
    solver.iterate = iterate;
    return solver;
}

constexpr lpmap_solver damped = describe();

} // namespace

LPMAP_PLUGIN(damped);
