# Sourced by run and run-long.
source .ci/background.sh

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# aside NAME COMMAND...: runs it in the background, until `finish NAME` shows its output and takes on its status.
declare -A asides
aside() {
  "${@:2}" >"$scratch/$1.log" 2>&1 &
  asides[$1]=$!
}
finish() {
  local status=0
  wait "${asides[$1]}" || status=$?
  cat "$scratch/$1.log"
  return $status
}

# install_debian PROGRAM PACKAGE: unless the program is there.
install_debian() {
  command -v "$1" >/dev/null && return
  apt-get install -y -qq --no-install-recommends "$2" >/dev/null 2>&1 ||
    { apt-get update -qq && apt-get install -y -qq --no-install-recommends "$2" >/dev/null; }
}

install_tools() {
  # For the chaos run.
  install_debian ip iproute2
  install_debian nft nftables
  install_debian socat socat
  install_debian mkfs.ext4 e2fsprogs
  install_debian xfs_io xfsprogs
  install_debian cc gcc

  tools=${TMPDIR:-/tmp}/flotilla-ci-tools
  if [[ ! -x $tools/bin/helm ]]; then
    micromamba create -y -q -p "$tools" -c conda-forge kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm=4 etcd grpcurl jq
  fi
  if [[ ! -x $tools-helm3/bin/helm ]]; then
    micromamba create -y -q -p "$tools-helm3" -c conda-forge kubernetes-helm=3
  fi
  # conda-forge's Prometheus has no promtool. Debian's is unpacked, since installing it would start a server.
  if [[ ! -x $tools/bin/promtool ]]; then
    (cd "$scratch" && { apt-get download -qq prometheus || { apt-get update -qq && apt-get download -qq prometheus; }; })
    dpkg-deb --fsys-tarfile "$scratch"/prometheus_*.deb | tar -x -C "$tools/bin" --strip-components 3 ./usr/bin/promtool
  fi
}
