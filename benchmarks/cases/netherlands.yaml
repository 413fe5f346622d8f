# Twelve Sentinel-2 tiles with boundary lines. The last tile, by name, of each province that has
# several is held back whole. Reference parcels are the regions that its lines enclose.
results: results/netherlands

region:
  - ../shared/data/nl-s2-boundaries/images/friesland_195.tif
  - ../shared/data/nl-s2-boundaries/images/zeeland_6.tif
  - ../shared/data/nl-s2-boundaries/images/zuid-holland_114.tif

grid:
  crs: EPSG:32631

fields:
  images:
    path: ../shared/data/nl-s2-boundaries/images
    standardise_each: true
  labels:
    boundaries: ../shared/data/nl-s2-boundaries/boundaries
    complete: ../shared/data/nl-s2-boundaries/images
  reference:
    boundaries: ../shared/data/nl-s2-boundaries/boundaries
    complete: true
  network:
    width: 16
  training:
    steps: 1500
