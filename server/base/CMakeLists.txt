# Buffers, allocation and strict JSON, for both programs.
meadow_library(base PkgConfig::cjson m OpenSSL::Crypto)
