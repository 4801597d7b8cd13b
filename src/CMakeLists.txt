# In the order of docs/architecture.md: a library depends only on those above it.
sheath_library(report USES with_llvm)
set_source_files_properties(report/version.cpp PROPERTIES COMPILE_DEFINITIONS SHEATH_VERSION="${PROJECT_VERSION}")
sheath_library(cache USES with_llvm DEPENDS sheath_report)
sheath_library(ir USES with_llvm DEPENDS sheath_report)

sheath_library(spaces USES with_llvm DEPENDS sheath_ir)
sheath_library(frontend USES with_clang DEPENDS sheath_cache sheath_spaces)
sheath_library(host USES with_clang DEPENDS sheath_frontend)
sheath_library(verify USES with_llvm DEPENDS sheath_host)
target_include_directories(sheath_verify SYSTEM PRIVATE ${SHEATH_Z3_INCLUDE_DIR})
target_link_libraries(sheath_verify PRIVATE ${SHEATH_Z3_LIBRARY})

sheath_library(codegen USES with_llvm DEPENDS sheath_verify)
sheath_library(rules USES with_clang DEPENDS sheath_verify)
sheath_embed_pages(sheath_rules ${PROJECT_SOURCE_DIR}/docs/rules rule_pages.inc)
sheath_library(rewrite USES with_clang DEPENDS sheath_verify)
set_source_files_properties(rewrite/model/archive.cpp rewrite/model/charts.cpp PROPERTIES COMPILE_OPTIONS
                            "-idirafter${SHEATH_ZIP_INCLUDE_DIR};-idirafter${SHEATH_PUGIXML_INCLUDE_DIR}")
target_link_libraries(sheath_rewrite PRIVATE ${SHEATH_ZIP_LIBRARY} ${SHEATH_PUGIXML_LIBRARY})

sheath_library(harden USES with_clang DEPENDS sheath_rewrite sheath_rules sheath_runtime)
sheath_library(driver USES with_clang DEPENDS sheath_codegen sheath_frontend)
