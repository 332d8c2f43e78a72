add_subdirectory(c)
add_subdirectory(viewer)
add_subdirectory(cli)
