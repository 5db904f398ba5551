# Adds the pages' style sheet and scripts to weft_sim, as the strings of sim/report/html/assets.h.
function(weft_read_assets variable)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(all "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} text)
    string(APPEND all "${text}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()

weft_read_assets(style_sheet page.css)
weft_read_assets(script elements.js tracks.js colours.js tooltip.js view.js time_canvas.js
                 timeline.js cursor.js utilisation.js figures.js tables.js main.js)
configure_file(${CMAKE_CURRENT_LIST_DIR}/assets.cpp.in page_assets.cpp @ONLY)
target_sources(weft_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp)
