atlasd_module(image PURE USES atlasd_shape PACKAGES libpng libisal libdeflate stb)
