import base64
from io import BytesIO

import pytest
from PIL import Image

from broquel.core.errors import BadInput
from broquel.exchange.pictures import read_pictures


def test_a_picture_too_large_for_the_window_to_show_is_not_imported():
    png = BytesIO()
    Image.new("1", (8000, 7600)).save(png, "PNG")
    with pytest.raises(BadInput, match="map: it has more than 60 million pixels"):
        read_pictures({"map": base64.b64encode(png.getvalue()).decode()})
