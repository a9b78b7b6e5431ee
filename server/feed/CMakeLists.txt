meadow_library(feed protocol PkgConfig::uv ZLIB::ZLIB OpenSSL::Crypto)
