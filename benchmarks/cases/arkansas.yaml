# Ten-day Sentinel-2 series at 10,000 points, with the set's own checkerboard split.
results: results/arkansas

crops:
  samples: ../shared/data/arkansas-s2-points-2021/samples.parquet

split:
  column: split
