#include "verify/compare/reports.h"

#include "base/error.h"
#include "io/output.h"
#include "verify/compare/writers.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static const struct report_file {
    const char *name;
    file_writer *write;
} files[] = {{"runs.csv", write_runs_csv},     {"curves.csv", write_curves_csv},
             {"table.tex", write_table_tex},   {"curves.tex", write_curves_tex},
             {"index.html", write_index_html}, {0}};

lpmap_path path_in(const char *folder, const char *name) {
    lpmap_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

lpmap_status check_reports(const char *folder, lpmap_error *error) {
    for (const struct report_file *file = files; file->name; file++)
        TRY(lpmap_check_output(path_in(folder, file->name).text, error));
    return LPMAP_OK;
}

int lock_reports(const char *folder) {
    const int lock = open(path_in(folder, "results/lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    return lock;
}

void unlock_reports(int lock) {
    if (lock >= 0)
        close(lock);
}

lpmap_status write_reports(const lpmap_compare_options *options, lpmap_comparison *comparison,
                           lpmap_error *error) {
    for (const struct report_file *file = files; comparison->interrupted && file->name; file++)
        if (access(path_in(options->folder, file->name).text, F_OK) == 0)
            return LPMAP_OK;
    report contents = {options, comparison};
    for (const struct report_file *file = files; file->name; file++)
        TRY(write_file(path_in(options->folder, file->name).text, file->write, &contents, error));
    comparison->is_written = true;
    return LPMAP_OK;
}
