# One 640 m patch with real Sentinel-1 and Sentinel-2 series, voted inside its label regions.
# It shows the chain on real radar and cloud; it has too few fields for an accuracy claim.
results: results/belgium

region: [501360, 5629040, 502000, 5629680]
region_crs: EPSG:32631

season:
  start: 2017-10-01
  end: 2018-10-31

sentinel2: ../shared/data/worldcereal-s1s2-patches/be-2018-31UDS/s2
sentinel1: ../shared/data/worldcereal-s1s2-patches/be-2018-31UDS/s1

crops:
  samples:
    path: ../shared/data/worldcereal-s1s2-patches/be-2018-31UDS/label_regions.gpkg
    class_column: crop_code
  legend:
    Maize: { values: 1200, colour: "#e6ab02" }
    Cabbage: { values: 2130, colour: "#1f78b4" }
    Potato: { values: 5100, colour: "#a6761d" }
    Other legume: { values: 7900, colour: "#7570b3" }
    Permanent grass: { values: 9120, colour: "#66a61e" }

fields:
  parcels:
    path: ../shared/data/worldcereal-s1s2-patches/be-2018-31UDS/label_regions.gpkg
    id_column: region_id
