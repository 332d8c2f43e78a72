// Phaser 3 and 4: one multiatlas file for all pages.

#include "export/json_frames.h"

bool export_phaser(const Export *export, Error *error) {
    (void)error;
    const Atlas *atlas = export->atlas;
    Buffer *json = export_file(export, export_atlas_file_name(export, ".phaser.json"));
    buffer_add_text(json, "{\"textures\":[");
    for (size_t page = 0; page < atlas->page_count; page++) {
        const PageLayer *normals = export_normal_layer(atlas, page);
        buffer_add_text(json, page ? ",\n{" : "\n{");
        json_add_page(json, export, page, atlas->pages[page].layers[0].image.name);
        if (normals)
            json_add_member(json, "normalMap", normals->image.name);
        buffer_add_text(json, ",");
        json_add_frames(json, export, page, JSON_PHASER | JSON_ARRAY);
        buffer_add_text(json, "}");
    }
    buffer_add_text(json, "\n],\n\"meta\":{\"app\":\"atlasd\",\"version\":\"1.0\"}}\n");
    return true;
}
