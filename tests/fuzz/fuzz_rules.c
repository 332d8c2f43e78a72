// atlasd.yaml, and its rules applied to a few images.

#include "importing.h"
#include "policy/policy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const SourceFile files[] = {image_file("HERO.PNG"),           image_file("hero.png"),
                                image_file("hero.psd"),           image_file("hero/0.png"),
                                image_file("hero_n.png"),         image_file("ui/icons/ok.png"),
                                image_file("ui/\xE5\x9B\xB3.png")};
    Arena arena = {0};
    Config config;
    Error error;
    if (config_parse((Bytes){data, size}, &arena, &config, &error))
        import_and_group(&config, files, COUNT_OF(files), &arena);
    else
        require_message(&error);
    arena_free(&arena);
    return 0;
}
