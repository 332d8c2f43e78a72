# cmake -DFOLDER=page -DOUTPUT=assets.c -P embed.cmake
# Writes the table that assets.h declares.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.html ${FOLDER}/*.css ${FOLDER}/*.js ${FOLDER}/*.svg)
foreach(name ${names})
  string(MAKE_C_IDENTIFIER ${name} array)
  file(READ ${FOLDER}/${name} digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  string(APPEND arrays "static const uint8_t ${array}[] = {${bytes}};\n")
  string(APPEND rows "    {\"${name}\", {${array}, sizeof ${array}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"viewer/assets.h\"\n${arrays}const Asset VIEWER_ASSETS[] = {\n${rows}    {0}};\n")
