# Part of rmod's example site: no software comes with it.
description: TensorFlow with GPU support, for Python 3.6
homepage: https://www.tensorflow.org
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
help: |
  Run it on a GPU node:

      python -c 'import tensorflow as tf; print(tf.test.is_gpu_available())'
keywords: [machine learning, deep learning]
depends:
  - cuda/10.0
  - cudnn@7.4:7.6
  - python@3.6
provides: [tensorflow/2.0.0, tensorboard/2.0.0]
env:
  set:
    TF_CPP_MIN_LOG_LEVEL: 1
  prepend:
    PATH: ${root}/bin
    PYTHONPATH: ${root}/lib/python3.6/site-packages
aliases:
  tb: tensorboard --bind_all
