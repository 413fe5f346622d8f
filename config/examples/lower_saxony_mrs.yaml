# The Lower Saxony comparison: multiresolution segmentation, on a Sentinel-2 mean composite.
# Supply the labels and a mask of farmland (the paper uses ATKIS) under data/.
results: results/lower_saxony_mrs

region: [6.65, 51.29, 11.6, 53.9] # the state's extent; its outline would fetch less

season: { start: 2018-05-01, end: 2018-05-31 }
sentinel2: { stac: earth-search, bands: [B02, B03, B04, B08] }
composites: { statistic: mean }

split: { by: block, block_size_m: 2560 }

fields:
  method: mrs
  labels: { parcels: data/parcels.gpkg, complete: data/labelled_extents.gpkg }
  cropland_mask: data/farmland.gpkg
  mrs:
    tune_on: training # the paper tunes on the test tiles, which `test` does
