foreach(module common shape image layout texture uv project policy export build server)
  add_subdirectory(${module})
endforeach()
