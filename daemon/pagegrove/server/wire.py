"""Bodies on the wire: their limits, compression and two formats."""

import zlib

import msgspec
from aiohttp import hdrs, web

from pagegrove.errors import BadInputError, TooLargeError

JSON = "application/json"
MSGPACK = "application/msgpack"
ANY_ZLIB_HEADER = zlib.MAX_WBITS | 32


def is_msgpack(request: web.Request) -> bool:
    return request.content_type.endswith("msgpack")


async def read_body(request: web.Request, limit: int) -> bytes:
    """The body as it was sent, refused before it is read if it declares too great a length."""
    if (request.content_length or 0) > limit:
        raise _too_large(limit)
    chunks, size = [], 0
    try:
        async for chunk in request.content.iter_any():
            if (size := size + len(chunk)) > limit:
                raise _too_large(limit)
            chunks.append(chunk)
    except (web.RequestPayloadError, ConnectionError) as error:
        raise BadInputError("The body ended early or is malformed.") from error
    return b"".join(chunks)


def inflate(content: bytes, encoding: str, limit: int) -> bytes:
    if encoding in ("", "identity"):
        return content
    if encoding not in ("gzip", "deflate"):
        raise BadInputError("Content-Encoding must be gzip or deflate.")
    inflater = zlib.decompressobj(ANY_ZLIB_HEADER)
    try:
        content = inflater.decompress(content, limit + 1)
    except zlib.error:
        raise BadInputError(f"The body is not valid {encoding} data.") from None
    if len(content) > limit:
        raise _too_large(limit)
    if not inflater.eof or inflater.unused_data:
        raise BadInputError(f"The body is not one whole {encoding} stream.")
    return content


def answer_type(request: web.Request) -> str:
    accepted = request.headers.get(hdrs.ACCEPT, "")
    return MSGPACK if "msgpack" in accepted or (is_msgpack(request) and JSON not in accepted) else JSON


def encode(value: object, content_type: str) -> bytes:
    return msgspec.msgpack.encode(value) if content_type == MSGPACK else msgspec.json.encode(value)


def respond(body: bytes, content_type: str, status: int = 200) -> web.Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return web.Response(body=body, status=status, content_type=content_type, headers=headers)


def _too_large(limit: int) -> TooLargeError:
    size = f"{limit // 2**20} MiB" if limit >= 2**20 else f"{limit // 2**10} KiB"
    return TooLargeError(f"The body is larger than the limit of {size}.")
