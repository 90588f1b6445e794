"""The names of the folders in which projects keep other people's code."""

import re

VENDOR_FOLDER = re.compile(
    r"vendor(ed|s)?|(third|3rd)[-_]?party|extern(als?)?|_?deps|submodules|cmsis.*|middlewares"
    r"|managed_components|\.pio|libdeps|node_modules|site-packages|.*_hal_driver|(.*[-_])?sdk",
    re.IGNORECASE,
)
