"""Training, export and tiled prediction, shared by every network."""

import sys

# OpenVINO and NNCF report usage on import, unless they cannot import this package.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
