atlasd_module(cli USES atlasd_client atlasd_viewer)
add_executable(atlasctl main.c)
target_link_libraries(atlasctl PRIVATE atlasd_cli)
