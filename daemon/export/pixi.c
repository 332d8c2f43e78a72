// Pixi 8: one sheet a page, named IMAGE.json, which is the form from which Pixi's resolver picks a resolution.

#include "export/json_frames.h"

static const char *sheet_name(const Export *export, size_t page) {
    return arena_format(export->arena, "%s.json", export->atlas->pages[page].layers[0].image.name);
}

// Only the first sheet links to the others: sheets that link to one another have hung Pixi's loader.
static void add_links(Buffer *json, const Export *export) {
    for (size_t page = 1; page < export->atlas->page_count; page++) {
        buffer_add_text(json, page == 1 ? ",\"related_multi_packs\":[" : ",");
        export_add_json_string(json, sheet_name(export, page));
    }
    buffer_add_text(json, export->atlas->page_count > 1 ? "]" : "");
}

bool export_pixi(const Export *export, Error *error) {
    (void)error;
    for (size_t page = 0; page < export->atlas->page_count; page++) {
        Buffer *json = export_file(export, sheet_name(export, page));
        buffer_add_text(json, "{");
        json_add_frames(json, export, page, JSON_PIXI);
        buffer_add_text(json, ",\n");
        json_add_animations(json, export, page);
        buffer_add_text(json, ",\n\"meta\":{\"app\":\"atlasd\",\"version\":\"1.0\",");
        json_add_page(json, export, page, export->atlas->pages[page].layers[0].image.name);
        if (page == 0)
            add_links(json, export);
        buffer_add_text(json, "}}\n");
    }
    json_warn_of_split_animations(export);
    return true;
}
