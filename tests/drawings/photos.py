"""A drawing as a scanner or a phone would give it back, with its boxes moved to match."""

import io
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from relook.geometry import Box

DESK = (70, 60, 50)


def warped(drawing, corners, size, ground=(255, 255, 255)):
    """With its corners, clockwise from the top left, at these places. Each box becomes a dot at its centre."""
    width, height = drawing.image.size
    warp = cv2.getPerspectiveTransform(
        np.float32([(0, 0), (width, 0), (width, height), (0, height)]), np.float32(corners)
    )
    pixels = cv2.warpPerspective(np.asarray(drawing.image), warp, size, flags=cv2.INTER_CUBIC, borderValue=ground)
    centres = cv2.perspectiveTransform(np.float32([[(box.cx, box.cy) for box in drawing.boxes.values()]]), warp)[0]
    boxes = {name: Box.rounded(x, y, x, y) for name, (x, y) in zip(drawing.boxes, centres.tolist(), strict=True)}
    return replace(drawing, image=Image.fromarray(pixels), boxes=boxes)


def rotated(drawing, degrees):
    width, height = drawing.image.size
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)]) @ turn.T
    corners -= corners.min(axis=0)
    return warped(drawing, corners, np.ceil(corners.max(axis=0) - 0.01).astype(int).tolist())


def on_a_desk(drawing):
    width, height = drawing.image.size
    corners = [(70, 40), (width + 20, 65), (width + 55, height + 70), (30, height + 50)]
    return warped(drawing, corners, (width + 100, height + 110), DESK)


def roughened(drawing, seed=0):
    """Lit from one side, a little out of focus, grainy, and saved as a JPEG."""
    pixels = cv2.GaussianBlur(np.asarray(drawing.image, np.float32), (0, 0), 0.6)
    pixels *= np.linspace(0.62, 0.97, pixels.shape[1], dtype=np.float32)[:, None]
    pixels += np.random.default_rng(seed).normal(0, 3, (*pixels.shape[:2], 1))
    saved = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(saved, "JPEG", quality=70)
    return replace(drawing, image=Image.open(saved).convert("RGB"))
