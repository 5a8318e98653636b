# Part of rmod's example site: no software comes with it.
description: The base environment of the example cluster
env:
  set:
    CLUSTER_NAME: deceema
