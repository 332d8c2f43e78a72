atlasd_module(client USES atlasd_rpc)
