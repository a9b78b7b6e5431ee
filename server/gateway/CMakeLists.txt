meadow_library(gateway feed logger authored PkgConfig::websockets PkgConfig::qrencode OpenSSL::SSL
               Threads::Threads)
