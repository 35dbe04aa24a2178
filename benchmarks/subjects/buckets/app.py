"""Buckets of versioned texts under keys that the user chooses, each bucket with a quota of characters."""

from web import Request, need, route, serve

buckets: dict[str, dict] = {}


def bucket_at(name: str) -> dict:
    return need(buckets.get(name), 404)


def used(bucket: dict) -> int:
    return sum(len(item["text"]) for item in bucket["items"].values())


def shown(bucket: dict) -> dict:
    return {"quota": bucket["quota"], "used": used(bucket)}


def store(bucket: dict, key: str, text: str) -> dict:
    old = bucket["items"].get(key, {"text": "", "version": 0})
    need(used(bucket) - len(old["text"]) + len(text) <= bucket["quota"], 409)
    bucket["items"][key] = {"text": text, "version": old["version"] + 1}
    bucket["keys"] = None
    return {"key": key, **bucket["items"][key]}


def remove(bucket: dict, key: str) -> None:
    need(bucket["items"].pop(key, None), 404)
    bucket["keys"] = None


@route("PUT", "/buckets/*")
def put_bucket(request: Request, name: str) -> dict:
    quota = request.field("quota", int)
    need(quota > 0, 422)
    bucket = buckets.setdefault(name, {"items": {}, "keys": None})
    need(used(bucket) <= quota, 409)
    bucket["quota"] = quota
    return {"name": name, **shown(bucket)}


@route("GET", "/buckets/*")
def get_bucket(_: Request, name: str) -> dict:
    return {"name": name, **shown(bucket_at(name))}


@route("DELETE", "/buckets/*", 204)
def delete_bucket(_: Request, name: str) -> None:
    need(not bucket_at(name)["items"], 409)
    del buckets[name]


@route("GET", "/buckets/*/items")
def list_items(request: Request, name: str) -> dict:
    bucket, limit = bucket_at(name), need(request.number("limit", 10), 422)
    bucket["keys"] = bucket["keys"] or sorted(bucket["items"])
    keys = [key for key in bucket["keys"] if key > request.query.get("after", "")]
    return {"keys": keys[:limit], "more": len(keys) > limit}


@route("PUT", "/buckets/*/items/*")
def put_item(request: Request, name: str, key: str) -> dict:
    return store(bucket_at(name), key, request.field("text", str))


@route("GET", "/buckets/*/items/*")
def get_item(_: Request, name: str, key: str) -> dict:
    return {"key": key, **need(bucket_at(name)["items"].get(key), 404)}


@route("DELETE", "/buckets/*/items/*", 204)
def delete_item(_: Request, name: str, key: str) -> None:
    remove(bucket_at(name), key)


@route("POST", "/buckets/*/items/*/move")
def move_item(request: Request, name: str, key: str) -> dict:
    source, sink = bucket_at(name), bucket_at(request.field("to", str))
    text = need(source["items"].get(key), 404)["text"]
    need(key not in sink["items"], 409)
    moved = store(sink, key, text)
    remove(source, key)
    return moved


serve()
