atlasd_module(build USES atlasd_cache atlasd_export atlasd_policy atlasd_uv)
