atlasd_module(policy USES atlasd_project PACKAGES lua5.4)
