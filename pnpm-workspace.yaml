packages:
  - cli
  - console
  - examples/grpc-client
  - libs/*
  - services/*
  - test

# None of these needs its install script: binaries come as optional dependencies, and native addons are optional.
ignoredBuiltDependencies:
  - '@bufbuild/buf'
  - cpu-features
  - esbuild
  - protobufjs
  - ssh2
