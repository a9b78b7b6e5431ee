pkg_check_modules(nats REQUIRED IMPORTED_TARGET libnats)
meadow_library(cluster room PkgConfig::nats OpenSSL::Crypto)
