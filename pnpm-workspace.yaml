packages:
  - cli
  - libs/*
  - services/*
  - test

# Their binaries come as optional dependencies, so no install script has to run.
ignoredBuiltDependencies:
  - '@bufbuild/buf'
  - esbuild
  - protobufjs
