# The Lower Saxony comparison: Mask R-CNN, on a Sentinel-2 mean composite.
# Supply the files under data/.
results: results/lower_saxony_maskrcnn

region: data/lower_saxony.gpkg

season: { start: 2018-05-01, end: 2018-05-31 }
sentinel2: data/sentinel2
composites: { statistic: mean }

split: { by: block, block_size_m: 2560 }

fields:
  method: maskrcnn
  labels: { parcels: data/parcels.gpkg, complete: true }
  cropland_mask: data/farmland.gpkg
  training:
    epochs: 50
    batch_size: 8
    chip_px: 256
    optimiser: adam
    learning_rate: 0.0001 # not given in the paper
    schedule: constant
    augmentation: flips
    boundary_px: 0.5 # parcels shrunk by 5 m
