#include "io/gunzip.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum { ONLY_GZIP = 16 + MAX_WBITS };

/* Adds to what is left of the input; nothing at its end. */
static lpmap_status refill(gunzip *filter, size_t *added, lpmap_error *error) {
    const size_t left = filter->stream.avail_in;
    if (left > 0)
        memmove(filter->input, filter->stream.next_in, left);
    TRY(filter->read(filter->context, filter->input + left, sizeof filter->input - left, added,
                     error));
    filter->stream.next_in = (Bytef *)filter->input;
    filter->stream.avail_in = (uInt)(left + *added);
    return LPMAP_OK;
}

static lpmap_status find_member(gunzip *filter, bool *found, lpmap_error *error) {
    const z_stream *stream = &filter->stream;
    for (size_t added = 1; added > 0 && stream->avail_in < 2;)
        TRY(refill(filter, &added, error));
    *found = stream->avail_in >= 2 && memcmp(stream->next_in, "\x1f\x8b", 2) == 0;
    return LPMAP_OK;
}

static lpmap_status pass_on(gunzip *filter, char *buffer, size_t capacity, size_t *size,
                            lpmap_error *error) {
    z_stream *stream = &filter->stream;
    if (stream->avail_in == 0)
        return filter->read(filter->context, buffer, capacity, size, error);
    *size = min_size(capacity, stream->avail_in);
    memcpy(buffer, stream->next_in, *size);
    stream->next_in += *size;
    stream->avail_in -= (uInt)*size;
    return LPMAP_OK;
}

static lpmap_status refuse(const gunzip *filter, const char *cause, lpmap_error *error) {
    return FAIL(error, LPMAP_ERROR_INPUT, "%s: the gzip data is %s", filter->name, cause);
}

static lpmap_status inflate_some(gunzip *filter, lpmap_error *error) {
    const int code = inflate(&filter->stream, Z_NO_FLUSH);
    size_t added = 1;
    if (code == Z_BUF_ERROR)
        TRY(refill(filter, &added, error));
    else if (code == Z_MEM_ERROR)
        return FAIL_MEMORY(error);
    else if (code != Z_OK && code != Z_STREAM_END)
        return refuse(filter, "damaged, or fails its checksum", error);
    filter->in_member = code != Z_STREAM_END;
    return added > 0 ? LPMAP_OK : refuse(filter, "truncated", error);
}

lpmap_status gunzip_read(void *context, char *buffer, size_t capacity, size_t *size,
                         lpmap_error *error) {
    gunzip *filter = context;
    z_stream *stream = &filter->stream;
    if (!filter->has_started) {
        filter->has_started = true;
        TRY(find_member(filter, &filter->is_gzip, error));
        if (filter->is_gzip && inflateInit2(stream, ONLY_GZIP) != Z_OK)
            return FAIL_MEMORY(error);
    }
    if (!filter->is_gzip)
        return pass_on(filter, buffer, capacity, size, error);
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = (uInt)capacity;
    for (*size = 0; *size == 0; *size = capacity - stream->avail_out) {
        if (!filter->in_member) {
            TRY(find_member(filter, &filter->in_member, error));
            if (!filter->in_member)
                return stream->avail_in ? refuse(filter, "followed by other bytes", error)
                                        : LPMAP_OK;
            inflateReset(stream);
        }
        TRY(inflate_some(filter, error));
    }
    return LPMAP_OK;
}

void gunzip_free(gunzip *filter) {
    if (filter->is_gzip)
        inflateEnd(&filter->stream);
}
