atlasd_module(cli USES atlasd_client)
add_executable(atlasctl main.c)
target_link_libraries(atlasctl PRIVATE atlasd_cli)
