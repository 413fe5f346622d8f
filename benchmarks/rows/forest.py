"""One forest of 150 trees, predicted by scikit-learn and by us, on real Sentinel-2 series."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from acreage.crops.importing import from_scikit_learn
from acreage.labels.series import band_columns

from rows.timing import DATA, publish, race

table = pd.read_parquet(DATA / "arkansas-s2-points-2021/samples.parquet")
bands = {column for columns in band_columns(table).values() for column in columns}
values = table[[column for column in table if column in bands][::6]].to_numpy(np.float32)
crop, train = pd.factorize(table["crop"])[0], table["split"] == "train"
model = RandomForestClassifier(150, random_state=0).fit(values[train], crop[train])
forest = from_scikit_learn(model)

# Unseen points in random order, jittered so that no two pixels are alike.
random = np.random.default_rng(0)
pixels = random.choice(values[~train], 512 * 512)
pixels *= random.normal(1, 0.02, pixels.shape).astype(np.float32)
by_feature = np.ascontiguousarray(pixels.T)

np.testing.assert_array_equal(forest.predict(by_feature)[0], model.predict(pixels))
publish(
    **race(lambda: model.predict(pixels), lambda: forest.predict(by_feature)),
    peer="scikit-learn predict",
    work=f"{len(pixels)} pixels, {len(by_feature)} features, {len(forest.feature)} nodes",
)
