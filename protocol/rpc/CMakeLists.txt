atlasd_module(rpc USES atlasd_base PACKAGES msgpack jansson)
