"""A TIFF of costs, through rasterio, so that its values are just those that GIS tools see."""

import io
import os
import pathlib
import warnings

from ..._errors import ParseError
from ..._world import Grid
from ..._world.readers.numbers import check_size
from ..._world.readers.text import Source


def read_raster(source: Source, content: bytes) -> Grid:
    """Read the one band, scaled. Masked cells, no-data values and NaN are walls."""
    try:
        import numpy
        import rasterio
    except ImportError:
        raise ParseError(
            "this is a TIFF, and reading its costs needs rasterio, which is the extra 'gis': "
            "pip install rasterio",
            1,
        ) from None
    # By its path, the mask and the metadata in files beside it are found too.
    path = pathlib.Path(source).absolute() if isinstance(source, str | os.PathLike) else None
    file = path if path and path.is_file() else io.BytesIO(content)
    try:
        with (
            warnings.catch_warnings(
                action="ignore", category=rasterio.errors.NotGeoreferencedWarning
            ),
            rasterio.open(file, driver="GTiff") as raster,
        ):
            check_size(raster.shape, 1)
            bands = sum(kind != rasterio.enums.ColorInterp.alpha for kind in raster.colorinterp)
            if bands != 1 or "complex" in raster.dtypes[0]:
                raise ParseError(
                    f"costs=True needs real numbers in one band, and this has {bands} of "
                    f"{raster.dtypes[0]}; read the one that you want with rasterio, and pass it to "
                    "Grid.from_costs",
                    1,
                )
            values = raster.read(1, masked=True)
            scale, offset = raster.scales[0], raster.offsets[0]
    except rasterio.errors.RasterioError as error:
        raise ParseError(f"the TIFF is damaged: {error.__cause__ or error}", 1) from None
    if (scale, offset) != (1, 0):
        values = values.astype(float) * scale + offset
    return Grid.from_costs(numpy.ma.masked_invalid(values))
