atlasd_module(texture PURE USES atlasd_image)

# Neither encoder has a pkg-config file, and ETC1's lies outside the loader's path.
find_library(ASTCENC_LIBRARY astcenc REQUIRED)
find_library(ETC1_LIBRARY ETC1 PATH_SUFFIXES android REQUIRED)
cmake_path(GET ETC1_LIBRARY PARENT_PATH etc1_folder)
target_link_libraries(atlasd_texture PRIVATE ${ASTCENC_LIBRARY} ${ETC1_LIBRARY})
target_link_options(atlasd_texture INTERFACE LINKER:-rpath,${etc1_folder})
