"""Run by the system's Python: open a results folder in QGIS, render it, and print what it found."""

import json
import os
import sys
from pathlib import Path

from qgis import core
from qgis.PyQt.QtCore import QSize


def described(layer):
    renderer = layer.renderer()
    found = {
        "valid": layer.isValid(),
        "source": layer.source(),
        "crs": layer.crs().authid(),
        "renderer": renderer and renderer.type(),
    }
    if found["renderer"] == "categorizedSymbol":
        found["legend"] = {
            own.label(): own.symbol().color().name() for own in renderer.categories()
        }
    elif found["renderer"] == "paletted":
        found["legend"] = {own.label: own.color.name() for own in renderer.classes()}
    elif found["renderer"] == "singleSymbol":
        found["legend"] = {"": renderer.symbol().color().name()}
    return found


def render(layers, path):
    settings = core.QgsMapSettings()
    settings.setLayers(layers)
    settings.setDestinationCrs(layers[0].crs())
    settings.setOutputSize(QSize(900, 900))
    settings.setExtent(settings.fullExtent())
    job = core.QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    job.renderedImage().save(str(path))


application = core.QgsApplication([], False)
application.initQgis()
results, out = map(Path, sys.argv[1:])
project = core.QgsProject.instance()
assert project.read(str(results / "map.qgz"))
render(
    [layer for layer in project.layerTreeRoot().checkedLayers() if layer.isSpatial()],
    out / "project.png",
)
bare = {
    name: core.QgsVectorLayer(f"{results}/map.gpkg|layername={name}", name)
    for name in ("region", "fields", "field_errors")
}
render([bare["region"], bare["fields"]], out / "bare.png")
bare["raster"] = core.QgsRasterLayer(str(results / "crops_voted.tif"))
layers = {"project": {own.name(): own for own in project.mapLayers().values()}, "bare": bare}
print(
    json.dumps(
        {
            key: {name: described(own) for name, own in group.items()}
            for key, group in layers.items()
        }
        | {"crs": project.crs().authid()}
    )
)
sys.stdout.flush()
# QGIS often crashes as the interpreter tears its objects down.
os._exit(0)
