atlasd_module(project PURE USES atlasd_image atlasd_layout atlasd_texture PACKAGES yaml-0.1)
