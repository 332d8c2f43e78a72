atlasd_module(export PURE USES atlasd_project PACKAGES jansson)
