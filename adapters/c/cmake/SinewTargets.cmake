# What Cargo calls the libraries, what they need of the system, and their targets.
if(MSVC)
    set(SINEW_STATIC_FILE sinew_c.lib)
    set(SINEW_IMPORT_FILE sinew_c.dll.lib)
else()
    set(SINEW_STATIC_FILE libsinew_c.a)
    if(WIN32)
        set(SINEW_IMPORT_FILE libsinew_c.dll.a)
    endif()
endif()

if(WIN32)
    set(SINEW_SHARED_FILE sinew_c.dll)
    set(SINEW_SYSTEM_LIBRARIES ws2_32 userenv ntdll dbghelp bcrypt advapi32)
elseif(APPLE)
    set(SINEW_SHARED_FILE libsinew_c.dylib)
    set(SINEW_SYSTEM_LIBRARIES iconv)
elseif(ANDROID)
    set(SINEW_SHARED_FILE libsinew_c.so)
    set(SINEW_SYSTEM_LIBRARIES dl log m)
else()
    set(SINEW_SHARED_FILE libsinew_c.so)
    set(SINEW_SYSTEM_LIBRARIES pthread dl m)
endif()

function(sinew_add_targets headers libraries programs)
    add_library(Sinew::static STATIC IMPORTED GLOBAL)
    set_target_properties(Sinew::static PROPERTIES
        IMPORTED_LOCATION "${libraries}/${SINEW_STATIC_FILE}"
        INTERFACE_INCLUDE_DIRECTORIES "${headers}"
        INTERFACE_LINK_LIBRARIES "${SINEW_SYSTEM_LIBRARIES}")

    add_library(Sinew::shared SHARED IMPORTED GLOBAL)
    set_target_properties(Sinew::shared PROPERTIES
        IMPORTED_LOCATION "${libraries}/${SINEW_SHARED_FILE}"
        INTERFACE_INCLUDE_DIRECTORIES "${headers}")
    if(WIN32)
        set_target_properties(Sinew::shared PROPERTIES
            IMPORTED_LOCATION "${programs}/${SINEW_SHARED_FILE}"
            IMPORTED_IMPLIB "${libraries}/${SINEW_IMPORT_FILE}")
    endif()
endfunction()
