meadow_library(gateway feed logger protocol PkgConfig::websockets PkgConfig::qrencode OpenSSL::SSL
               Threads::Threads)
