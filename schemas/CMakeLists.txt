# Compiles the protobuf schemas, and embeds the data files that the programs read.
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}/schemas")

function(embed variable file)
  file(READ "${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  set(${variable} "R\"embedded(${text})embedded\"" PARENT_SCOPE)
endfunction()

embed(API api.json)
embed(BLOCKED_SITES blocked-sites.json)
embed(SEARCH_ENGINES search-engines.json)
embed(URL_PARAMETERS url-parameters.json)
embed(WEIGHTS weights.toml)
file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
foreach(migration IN LISTS migrations)
  embed(step "${migration}")
  string(APPEND MIGRATIONS "std::string_view{${step}},\n")
endforeach()
configure_file(embedded.hpp.in "${generated}/schemas/embedded.hpp" @ONLY)

add_library(waymark_schemas STATIC)
foreach(name records gossip)
  set(outputs "${generated}/schemas/${name}.pb.cc" "${generated}/schemas/${name}.pb.h")
  add_custom_command(OUTPUT ${outputs}
    COMMAND protobuf::protoc --cpp_out "${generated}" -I "${PROJECT_SOURCE_DIR}" "schemas/${name}.proto"
    DEPENDS ${name}.proto)
  target_sources(waymark_schemas PRIVATE ${outputs})
endforeach()
target_include_directories(waymark_schemas SYSTEM PUBLIC "${generated}")
target_link_libraries(waymark_schemas PUBLIC protobuf::libprotobuf-lite)
