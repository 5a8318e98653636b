# The names that cluster manuals use for the example site's modules.
aliases:
  tensorflow-2.0.0-gpu: tensorflow/2.0.0-gpu
  tensorflow-2.0.0-gpu-python3: tensorflow/2.0.0-gpu
  cudnn-7.6.4-cuda10.0: cudnn/7.6.4-cuda10.0
  cudnn-7.6.4-cuda10.1: cudnn/7.6.4-cuda10.1
  bask-apps: hype-apps
  bask-apps/live: hype-apps/live
  bask-apps/test: hype-apps/test
