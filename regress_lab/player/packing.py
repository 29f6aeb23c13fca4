"""A figure's frames as bytes, which `unpack` in player.js reads.

They are a name, and then one gzip stream: the length of a JSON text, that text, and the tables
that it points to.
"""

import gzip
import hashlib
import json
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from regress_core.engine import Floats

NAME_LENGTH = 16


def pack(tree: Any) -> bytes:
    tables = bytearray()

    def stored(part: Any) -> Any:
        if is_dataclass(part):
            return vars(part)
        if part.dtype.kind == "T":
            return part.tolist()
        table, offset, scale = (part, 0.0, 1.0) if part.dtype.kind == "u" else _narrowed(part)
        place = {"start": len(tables), "shape": table.shape, "type": table.dtype.name}
        tables.extend(_compressible(table))
        return place | {"offset": offset, "scale": scale}

    text = json.dumps(tree, default=stored, separators=(",", ":")).encode()
    stream = gzip.compress(len(text).to_bytes(4, "little") + text + tables, 3, mtime=0)
    return hashlib.sha256(stream).hexdigest()[:NAME_LENGTH].encode() + stream


def _compressible(table: np.ndarray) -> bytes:
    """Each value's bits less those of the one before, with all first bytes first, and so on.

    Neighbours are alike, so the later bytes are mostly zeros. Nothing is lost.
    """
    bits = table.ravel().view(f"u{table.itemsize}")
    steps = np.diff(bits, prepend=np.zeros(1, bits.dtype))
    return steps.view(np.uint8).reshape(-1, table.itemsize).T.tobytes()


def _narrowed(table: Floats) -> tuple[np.ndarray, float, float]:
    """As float32, measured so that neither an offset nor a huge unit hurts."""
    finite = table[np.isfinite(table)]
    glance = finite[:: 1 + finite.size // 1000] if finite.size else np.zeros(1)
    low, middle, high = np.percentile(glance, [5, 50, 95], method="nearest")
    offset = middle if abs(middle) / 100 > high - low else 0.0
    scale = 2.0 ** (np.frexp(max(abs(low - offset), abs(high - offset)))[1] - 1)
    with np.errstate(over="ignore"):
        return ((table - offset) / scale).astype("<f4"), offset, scale
