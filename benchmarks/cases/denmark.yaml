# One Sentinel-2 scene with every declared parcel. The east half is mapped and scored; parcels
# there are hidden from the network, which learns from the west half.
results: results/denmark

region: [514670, 6243070, 516930, 6247200]
region_crs: EPSG:32632

fields:
  images:
    path: ../shared/data/dk-s2-parcels/RGB_small.tif
    bands: [red, green, blue]
    pixel_size_m: 5
  labels:
    parcels: ../shared/data/dk-s2-parcels/marker2016_small.shp
    complete: ../shared/data/dk-s2-parcels/RGB_small.tif
  reference:
    parcels: ../shared/data/dk-s2-parcels/marker2016_small.shp
    complete: true
  network:
    encoder: resnet18.a1_in1k
  training:
    steps: 600
    learning_rate: 0.0015
    boundary_px: 1.5
  prediction:
    views: 8
