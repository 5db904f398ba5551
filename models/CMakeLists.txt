add_library(weft_models OBJECT)
weft_add_sources(weft_models base critical_path interconnect queue memory parts vm gpu host observers platform)
target_link_libraries(weft_models PUBLIC weft_sim weft_systemc)
