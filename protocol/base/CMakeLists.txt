atlasd_module(base PURE USES m)
