import os

# Tests run two at a time, and the jobs of a workflow test beside them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import acreage.learning  # noqa: F401 (turns telemetry off before any test imports OpenVINO)
