# Part of rmod's example site. The image is pulled when one of its commands is first run.
description: TensorFlow from NVIDIA's NGC catalogue, in a container
homepage: https://catalog.ngc.nvidia.com/orgs/nvidia/containers/tensorflow
help: |
  Pull the image on a login node, then use `python` as usual:

      rmod container pull ngc-tensorflow
      srun --gpus 1 python train.py
keywords: [machine learning, deep learning]
container:
  image: docker://nvcr.io/nvidia/tensorflow:${version}
  commands: [python, python3, tensorboard]
