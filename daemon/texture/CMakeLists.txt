atlasd_module(texture PURE USES atlasd_image)
