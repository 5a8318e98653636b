# shellcheck shell=bash
# What the guides take their reader to have. The tutorial takes nothing.

eval "$(rmod init bash)"

# The example site, with a directory for each module's software and a `python` that does nothing.
export RMOD_SOFTWARE=/srv/software
rmod avail >/dev/null
example_site=~/.local/share/rmod/modulefiles
for modulefile in "$example_site"/{.,.apps}/*/*.yaml; do
  name=$(basename "$(dirname "$modulefile")")
  mkdir -p "$RMOD_SOFTWARE/$name/$(basename "$modulefile" .yaml)/bin"
done
ln -s /bin/true "$RMOD_SOFTWARE/tensorflow/2.0.0-gpu/bin/python"

# Software of the reader's own.
mkdir -p .local/bin .cargo/bin
python3 -m venv --without-pip venv

# A scheduler that runs a job at once.
printf '#!/bin/bash\nmodule purge\n' >job.sh
sbatch() { bash "$@"; }
srun() { "$@"; }

# Lmod, a container runtime, and an image on loopback in place of NVIDIA's. It has no Python.
ln -s "$CHECKOUT/target/peers/lmod/lmod" /srv/lmod
export RMOD_CONTAINER_RUNTIME=$CHECKOUT/target/peers/apptainer/bin/apptainer
export APPTAINER_SILENT=true
cp -r "$CHECKOUT/containers" .
sed -i -e 's|nvcr.io/nvidia/tensorflow:.*|127.0.0.1:5000/ngc/tensor:1|' \
  -e 's|^  commands:.*|  commands: [ls]|' "$example_site"/ngc-tensorflow/*
ln -s /bin/true "${PATH%%:*}/python"
