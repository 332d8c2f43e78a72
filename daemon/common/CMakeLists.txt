atlasd_module(common PURE USES atlasd_base Threads::Threads PACKAGES libxxhash)
