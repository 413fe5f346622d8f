"""Run in the validator's own environment: `in_fiboa.py SCHEMAS FILE`, with local schemas."""

import importlib
import json
import socket
import sys
from pathlib import Path

import pyproj
import referencing.jsonschema
import yaml
from vecorel_cli.validate_schema import ValidateSchema
from vecorel_cli.vecorel.util import file_cache


def refuse(*_):
    raise OSError("the validator may reach nothing")


socket.socket.connect = socket.getaddrinfo = refuse
COPIES = {
    "https://vecorel.org/specification/v0.1.0/schema.yaml": "vecorel.yaml",
    "https://fiboa.org/specification/v0.3.0/schema.yaml": "fiboa.yaml",
    "https://fiboa.org/crop-extension/v0.2.0/schema.yaml": "crop.yaml",
    "https://vecorel.org/geometry-metrics-extension/v0.1.0/schema.yaml": "metrics.yaml",
    "https://vecorel.org/sdl/v0.2.0/schema.json": "sdl.json",
    "https://geoparquet.org/releases/v1.1.0/schema.json": "gp110.json",
}
schemas, file = sys.argv[1:]
for address, name in COPIES.items():
    file_cache[address] = (json.loads if name.endswith(".json") else yaml.safe_load)(
        Path(schemas, name).read_text()
    )
projjson = json.loads(Path(pyproj.datadir.get_data_dir(), "projjson.schema.json").read_text())
ValidateSchema.retrieve_remote_schema = staticmethod(
    lambda _: referencing.jsonschema.DRAFT7.create_resource(projjson)
)
sys.argv = ["fiboa", "validate", file, "-n", "-1"]
importlib.import_module("fiboa_cli.cli.setup")  # which runs the command
