add_library(weft_models OBJECT)
weft_add_sources(weft_models base critical_path interconnect queue memory vm gpu host platform)
target_link_libraries(weft_models PUBLIC weft_sim PkgConfig::systemc)
