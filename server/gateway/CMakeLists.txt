find_library(HTTP_PARSER http_parser REQUIRED) # it has no pkg-config file
meadow_library(gateway feed logger authored PkgConfig::websockets PkgConfig::qrencode PkgConfig::gnutls
               Threads::Threads ${HTTP_PARSER})
