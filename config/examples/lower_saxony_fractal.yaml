# The Lower Saxony comparison: FracTAL ResUNet, on a Sentinel-2 mean composite.
# Supply the labels under data/.
results: results/lower_saxony_fractal

region: [6.65, 51.29, 11.6, 53.9] # the state's extent; its outline would fetch less

season: { start: 2018-05-01, end: 2018-05-31 }
sentinel2: { stac: earth-search, bands: [B02, B03, B04, B08] }
composites: { statistic: mean }

split: { by: block, block_size_m: 2560 }

fields:
  method: fractal
  labels: { parcels: data/parcels.gpkg, complete: data/labelled_extents.gpkg }
  # cropland_mask: data/farmland.gpkg # the paper masks with ATKIS
  training:
    epochs: 50
    batch_size: 4
    chip_px: 256
    optimiser: adam
    learning_rate: 0.001 # not given in the paper
    schedule: constant
    augmentation: flips
    boundary_px: 0.5 # parcels shrunk by 5 m
  delineation: { separation: watershed, extent_threshold: 0.4, boundary_threshold: 0.2 }
