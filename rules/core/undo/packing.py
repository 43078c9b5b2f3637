"""Compressing what the journal keeps of each entry."""

from zstandard import DICT_TYPE_RAWCONTENT, ZstdCompressionDict, ZstdCompressor, ZstdDecompressor, ZstdError

_LARGE = 2**16  # bytes


def pack(data: bytes, base: bytes | None = None) -> bytes:
    """With a `base` that is much like it, this keeps little more than the difference."""
    # The quickest level loses its place in a large base.
    level = 1 if len(data) < _LARGE else 3
    return ZstdCompressor(level=level, dict_data=_dictionary(base), write_checksum=True).compress(data)


def unpack(packed: bytes, base: bytes | None = None) -> bytes:
    """Raises ValueError if it is damaged, or was packed against another base."""
    # As a stream, since a damaged header could otherwise ask for gigabytes.
    reader = ZstdDecompressor(dict_data=_dictionary(base)).decompressobj()
    try:
        data = reader.decompress(packed)
    except ZstdError as error:
        raise ValueError(str(error)) from error
    if not reader.eof:
        raise ValueError("it is cut short")
    return data


def _dictionary(base: bytes | None) -> ZstdCompressionDict | None:
    return ZstdCompressionDict(base, DICT_TYPE_RAWCONTENT) if base else None
