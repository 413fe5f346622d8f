# Ten real L2A products and 120 declared parcels, through every step, under five folds by parcel.
results: results/herault

region: ../shared/data/herault-s2-safe-2018/AOI/AOI.geojson

season:
  start: 2018-01-01
  end: 2018-10-31

sentinel2: ../shared/data/herault-s2-safe-2018

crops:
  samples:
    path: ../shared/data/herault-s2-safe-2018/reference_data/france_data_2018.shp
    class_column: EC_hcat_n
  legend:
    Vineyard:
      values: vineyards_wine_vine_rebland_grapes
      colour: "#8e5bb5"
    Wheat:
      values: [winter_common_soft_wheat, winter_durum_hard_wheat]
      colour: "#e6c229"
    Fallow and grass:
      values: [fallow_land_not_crop, unmaintained, pasture_meadow_grassland_grass]
      colour: "#7fbf7b"

fields:
  labels:
    parcels: ../shared/data/herault-s2-safe-2018/reference_data/france_data_2018.shp
    non_fields: benchmarks/cases/herault_non_fields.geojson # model-labelled
  network: # six are trained, each on about a hundred parcels
    width: 16
  training:
    steps: 400

split:
  folds: 5
