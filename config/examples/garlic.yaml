# The garlic study in Kaifeng: DexiNed fields from sub-metre images, RF-RFE, and a plain vote.
# Supply the files under data/. The paper gives no compositing period; this is monthly.
results: results/garlic

region: data/kaifeng.gpkg

season:
  start: 2023-10-01
  end: 2024-05-31

sentinel2: data/sentinel2
sentinel1: data/sentinel1

crops:
  samples: data/samples.gpkg
  selection:
    one_by_one_below: 224 # one feature at every step
  forest:
    trees: [50, 100, 150, 200]
    features_per_split: [2, 3, 4, 5]
    min_leaf_samples: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]

fields:
  method: dexined
  images: data/jilin1
  labels:
    parcels: data/parcels.gpkg
    complete: data/labelled_extents.gpkg
  training:
    epochs: 100
    batch_size: 8
    chip_px: 512
    optimiser: adam
    learning_rate: 0.0001
    schedule: constant
    augmentation: flips

vote:
  min_share: 0
