"""A book's pictures as files for its pack, sized for a phone."""

import hashlib
import io
from dataclasses import dataclass, field

from PIL import Image, WebPImagePlugin

MAX_PICTURES = 4000
MAX_PIXELS = 1200  # along a picture's longer side: a phone's screen, with some room to zoom
QUALITY = 75
EFFORT = 0  # of WebP's 0 to 6: several times as quick as the default, for files that are a little larger


@dataclass
class PictureFiles:
    prefix: str  # of their names
    by_path: dict[str, bytes] = field(default_factory=dict)

    def add(self, image: Image.Image) -> str:
        """Returns its path in the pack, which is made from its content, so that a repeat is stored once."""
        image.thumbnail((MAX_PIXELS, MAX_PIXELS))
        file = io.BytesIO()
        # Naming the plugin spares Pillow the loading of all its others.
        image.save(file, WebPImagePlugin.WebPImageFile.format, quality=QUALITY, method=EFFORT)
        path = f"pictures/{self.prefix}-{hashlib.sha256(file.getvalue()).hexdigest()[:10]}.webp"
        self.by_path[path] = file.getvalue()
        return path
