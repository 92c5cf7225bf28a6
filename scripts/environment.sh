#!/bin/sh
# Installs a conda environment file into a folder, without root: environment.sh FILE FOLDER
set -eu

file=$1
mkdir -p "$(dirname "$2")"
parent=$(cd "$(dirname "$2")" && pwd)
prefix=$parent/$(basename "$2")
stamp=$prefix/.installed

if cmp -s "$file" "$stamp"; then
  touch "$stamp"
  exit
fi

download_micromamba() {
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) ;;
    *) echo "$file is for Linux on x86-64; docs/building.md shows how to build with your own libraries" >&2 && exit 2 ;;
  esac
  url=${MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64}
  echo "downloading $url" >&2
  if command -v curl >/dev/null; then
    curl --fail --location --retry 3 --silent --show-error --output "$1.part" "$url"
  else
    wget --quiet --output-document "$1.part" "$url"
  fi || {
    rm -f "$1.part"
    echo "cannot download micromamba; put micromamba, mamba or conda on PATH, or set MICROMAMBA_URL" >&2
    exit 1
  }
  chmod +x "$1.part"
  mv "$1.part" "$1"
}

installer=$(command -v micromamba || command -v mamba || command -v conda || true)
if [ -z "$installer" ]; then
  installer=$parent/micromamba
  [ -x "$installer" ] || download_micromamba "$installer"
  export MAMBA_ROOT_PREFIX="${MAMBA_ROOT_PREFIX:-$parent/packages}"
fi

echo "installing $file into $2" >&2
rm -rf "$prefix"
CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$installer" env create --quiet --prefix "$prefix" --file "$file"
cp "$file" "$stamp"
