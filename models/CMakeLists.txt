add_library(weft_models OBJECT)
weft_add_sources(weft_models base critical_path host queue gpu memory interconnect platform MAY_INCLUDE sim models)
target_link_libraries(weft_models PUBLIC weft_sim PkgConfig::systemc)
