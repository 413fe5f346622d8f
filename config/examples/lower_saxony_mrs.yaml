# The Lower Saxony comparison: multiresolution segmentation, on a Sentinel-2 mean composite.
# Supply the files under data/.
results: results/lower_saxony_mrs

region: data/lower_saxony.gpkg

season: { start: 2018-05-01, end: 2018-05-31 }
sentinel2: data/sentinel2
composites: { statistic: mean }

split: { by: block, block_size_m: 2560 }

fields:
  method: mrs
  labels: { parcels: data/parcels.gpkg, complete: true }
  cropland_mask: data/farmland.gpkg
  mrs:
    tune_on: training # the paper tunes on the test tiles, which `test` does
