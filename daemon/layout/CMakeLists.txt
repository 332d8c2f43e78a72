atlasd_module(layout PURE USES atlasd_shape)
