atlasd_module(shape PURE USES atlasd_common)
