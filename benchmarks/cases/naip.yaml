# 1 m aerial images. The network learns, is stopped and is tuned on `train` alone, and then maps
# `validation`, whose parcels only score it.
results: results/naip

region: ../shared/data/us-naip-parcels/validation

fields:
  images:
    path: [../shared/data/us-naip-parcels/train, ../shared/data/us-naip-parcels/validation]
    pixel_size_m: 2
  labels:
    parcels: ../shared/data/us-naip-parcels/train.gpkg
    complete: ../shared/data/us-naip-parcels/train
  reference:
    parcels: ../shared/data/us-naip-parcels/validation.gpkg
    complete: true
  network:
    encoder: resnet18.a1_in1k
  training:
    steps: 3600
    chip_px: 128
    learning_rate: 0.0015
    boundary_px: 1.5
  prediction:
    views: 8
