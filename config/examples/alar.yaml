# The shelterbelt study in Alar: GF-6 of June to August, a U-Net, and six networks compared.
# Supply the deliveries, a DEM and the labels under data/. The comparison needs a GPU.
results: results/alar

region: data/alar.gpkg

mosaics:
  gaofen: data/gaofen6
  terrain: { dem: data/gmted2010.tif }
  # The study's FLAASH settings. Left out, the atmosphere follows the latitude and month.
  correction: { atmosphere: subarctic_summer, aerosol: continental, visibility_km: 40 }
  windows:
    leaf_on: { start: 2021-06-01, end: 2021-08-31 } # or your deliveries' year

shelterbelts:
  labels: { belts: data/belts.gpkg, complete: data/labelled_blocks.gpkg }
  input: { bands: [red, green, blue] }
  training:
    epochs: 200
    batch_size: 16
    chip_px: 256
    optimiser: adamw
    learning_rate: 0.001
    weight_decay: 0.01
    schedule: cosine
    augmentation: rotation
  exclude: data/towns.gpkg

comparison:
  models: [unet, attention_unet, resunet, u2net, swin_unet, transunet]
  block_px: 512
  stratify_by: month
  folds: 4

seed: 42
