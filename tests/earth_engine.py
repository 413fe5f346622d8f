"""A stand-in for Earth Engine's transport, which works out the real client's requests in numpy.

Each operation follows its description in the client's own list of algorithms. An image is a
dictionary of masked arrays, by band.
"""

import io
import json
from datetime import UTC, datetime
from functools import reduce
from threading import Lock

import ee
import httplib2
import numpy as np
from affine import Affine
from ee import _state, apitestcase
from numpy import ma

_MOST_BYTES = 48 * 2**20


class StandIn:
    def __init__(self, grid):
        self.grid, self.images, self.properties = grid, {}, {}
        self.faults, self.requests, self._lock = [], [], Lock()

    def add(self, asset, day, bands, **properties):
        shape = self.grid.window.shape
        self.images[asset] = {
            name: ma.masked_invalid(np.broadcast_to(values, shape).astype(float))
            for name, values in bands.items()
        }
        milliseconds = datetime(2022, 3, day, 3, tzinfo=UTC).timestamp() * 1000
        index = asset.rpartition("/")[2]
        self.properties[asset] = {
            "system:index": index,
            "system:time_start": milliseconds,
        } | properties

    def install(self, monkeypatch):
        def connect():
            state = _state.get_state()
            state.cloud_api_resource = apitestcase._GenerateCloudApiResource(self, False)
            state.cloud_api_resource_raw = apitestcase._GenerateCloudApiResource(self, True)

        monkeypatch.setattr(ee.data, "_install_cloud_api_resource", connect)
        monkeypatch.setattr(ee.data, "getAlgorithms", apitestcase.GetAlgorithms)
        monkeypatch.setattr(ee.deprecation, "_FetchDataCatalogStac", dict)

    def request(self, uri, method="GET", body=None, **_):
        with self._lock:
            self.requests.append(uri)
            fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, Exception):
            raise fault
        if fault:
            error = {"error": {"code": fault, "message": "Too many concurrent aggregations."}}
            return httplib2.Response({"status": fault}), json.dumps(error).encode()
        asked = json.loads(body)
        result = _Evaluation(self, asked["expression"]["values"]).of(
            {"valueReference": asked["expression"]["result"]}
        )
        if "computePixels" not in uri:
            return httplib2.Response({"status": 200}), json.dumps({"result": result}).encode()
        return httplib2.Response({"status": 200}), self._pixels(result, asked)

    def _pixels(self, image, asked):
        terms, size = asked["grid"]["affineTransform"], asked["grid"]["dimensions"]
        order = ("scaleX", "shearX", "translateX", "shearY", "scaleY", "translateY")
        placing = ~self.grid.transform(self.grid.window) @ Affine(*(terms[key] for key in order))
        rows, cols = np.indices((size["height"], size["width"])) + 0.5
        cols, rows = np.floor(placing @ (cols, rows)).astype(int)
        assert (asked["fileFormat"], asked["grid"]["crsCode"]) == ("NPY", self.grid.crs)
        assert sum(band.itemsize + 1 for band in image.values()) * rows.size <= _MOST_BYTES
        # What fills masked pixels is not documented, so nothing may rest on it.
        layers = [band.filled(12345)[rows, cols] for band in image.values()]
        np.save(file := io.BytesIO(), np.rec.fromarrays(layers, names=list(image)))
        return file.getvalue()


class _Evaluation:
    def __init__(self, service, values):
        self.service, self.values = service, values

    def of(self, node):
        ((kind, value),) = node.items()
        if kind == "valueReference":
            return self.of(self.values[value])
        if kind == "arrayValue":
            return [self.of(item) for item in value["values"]]
        if kind != "functionInvocationValue":
            return value
        arguments = {name: self.of(item) for name, item in value.get("arguments", {}).items()}
        return self.call(value["functionName"], **arguments)

    def call(self, function, **a):
        images, properties = self.service.images, self.service.properties
        if function in _BINARY:
            return {
                n: _BINARY[function](band, *a["image2"].values()) for n, band in a["image1"].items()
            }
        if function in _UNARY:
            return {name: _UNARY[function](band) for name, band in a["value"].items()}
        if function in _REDUCERS:
            stacks = {n: [image[n] for image in a["collection"]] for n in a["collection"][0]}
            return {name: _REDUCERS[function](ma.stack(stack)) for name, stack in stacks.items()}
        match function:
            case "Image.load":
                return _Loaded(images[a["id"]], a["id"])
            case "Image.constant":
                return {"constant": a["value"]}
            case "Image.select":
                names = [[*a["input"]][b] if isinstance(b, int) else b for b in a["bandSelectors"]]
                return _Loaded({n: a["input"][n] for n in names}, getattr(a["input"], "asset", ""))
            case "Image.linkCollection":
                index = a["input"].asset.rpartition("/")[2]
                (twin,) = (x for x in a["imageCollection"] if x.endswith(f"/{index}"))
                return a["input"] | {band: images[twin][band] for band in a["linkedBands"]}
            case "Image.updateMask":
                (mask,) = a["mask"].values()
                return {n: ma.masked_where(~mask.filled(False), b) for n, b in a["image"].items()}
            case "Image.unmask":
                assert a["sameFootprint"] is False
                return {
                    n: ma.array(b.filled(a["value"]["constant"])) for n, b in a["input"].items()
                }
            case "Image.addBands":
                return dict(enumerate([*a["dstImg"].values(), *a["srcImg"].values()]))
            case "Image.rename":
                return dict(zip(a["names"], a["input"].values(), strict=True))
            case "ImageCollection.fromImages":
                return a["images"]
            case "ImageCollection.load":
                return [asset for asset in images if asset.rpartition("/")[0] == a["id"]]
            case "Collection.filter":
                return [asset for asset in a["collection"] if a["filter"](properties[asset])]
            case "Collection.reduceColumns":
                rows = [
                    [properties[asset][key] for key in a["selectors"]] for asset in a["collection"]
                ]
                return {"list": rows}
            case "DateRange":
                return [
                    datetime.fromisoformat(f"{a[e]}T00:00Z").timestamp() * 1000
                    for e in ("start", "end")
                ]
            case "Filter.dateRangeContains":
                return lambda image: a["leftValue"][0] <= image[a["rightField"]] < a["leftValue"][1]
            case "Filter.equals":
                return lambda image: image[a["leftField"]] == a["rightValue"]
            case "Filter.listContains":
                return lambda image: a["rightValue"] in image[a["leftField"]]
            case (
                "Filter.intersects" | "Feature" | "GeometryConstructors.Polygon" | "Reducer.toList"
            ):
                return lambda image: True  # every image here covers the grid
        raise NotImplementedError(function)


class _Loaded(dict):
    def __init__(self, bands, asset):
        super().__init__(bands)
        self.asset = asset


_BINARY = {
    "Image.gte": ma.greater_equal,
    "Image.neq": ma.not_equal,
    "Image.and": ma.logical_and,
    "Image.max": ma.maximum,
}
_UNARY = {
    "Image.round": ma.round,
    "Image.toUint16": lambda band: band.astype(np.uint16),
    "Image.toFloat": lambda band: band.astype(np.float32),
}
_REDUCERS = {
    "reduce.median": lambda stack: ma.median(stack, axis=0),
    "reduce.mean": lambda stack: stack.mean(axis=0),
    "reduce.count": lambda stack: ma.masked_equal(stack.count(axis=0), 0),
    "ImageCollection.mosaic": lambda stack: reduce(
        lambda under, over: ma.where(ma.getmaskarray(over), under, over), stack
    ),
}
