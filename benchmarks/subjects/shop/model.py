import re


def count(value: int, least: int) -> int:
    assert type(value) is int
    assert least <= value <= 10**6
    return value


class Model:
    def __init__(self) -> None:
        self.made, self.customer, self.products, self.carts, self.orders = 0, None, {}, {}, {}

    def name(self, kind: str) -> str:
        self.made += 1
        return f"${kind}{self.made}"

    def priced(self, cart: dict) -> dict:
        total = sum(self.products[id]["price"] * wanted for id, wanted in cart.items())
        lines = [{"product": id, "count": wanted} for id, wanted in cart.items()]
        return {"lines": lines, "total": total + 490 if 0 < total < 5000 else total}

    def execute(self, step: dict) -> dict | None:
        action, body = [step["method"], *step["path"].split("/")[1:]], step.get("input")
        match action:
            case ["POST", "session"]:
                assert re.fullmatch(r"[a-z]+", body["name"])
                self.customer = body["name"]
                return {"status": 204}
            case ["POST", "products"]:
                id = self.name("product")
                self.products[id] = {
                    "id": id,
                    "price": count(body["price"], 1),
                    "stock": count(body["stock"], 0),
                }
                return {"status": 201, "output": self.products[id]}
            case [_, "products", id] if id not in self.products:
                return {"status": 404}
            case ["GET", "products", id]:
                return {"output": self.products[id]}
            case ["DELETE", "products", id]:
                for table in (self.products, *self.carts.values()):
                    table.pop(id, None)
                return {"status": 204}
        if not self.customer:
            return {"status": 401}
        return self.as_customer(action, body, self.carts.setdefault(self.customer, {}))

    def as_customer(self, action: list, body: dict, cart: dict) -> dict | None:
        match action:
            case ["GET", "cart"]:
                return {"output": self.priced(cart)}
            case ["POST", "cart"]:
                assert isinstance(body["lines"], list)
                lines = [(line["product"], count(line["count"], 1)) for line in body["lines"]]
                assert all(id.startswith("$product") for id, _ in lines)
                if any(id not in self.products for id, _ in lines):
                    return {"status": 404}
                for id, wanted in lines:
                    cart[id] = cart.get(id, 0) + wanted
                return {"output": self.priced(cart)}
            case ["POST", "orders"]:
                if not cart or any(self.products[id]["stock"] < wanted for id, wanted in cart.items()):
                    return {"status": 409}
                self.restock(cart, -1)
                self.orders[id := self.name("order")] = (self.customer, self.carts.pop(self.customer))
                return {"status": 201, "output": {"id": id, "total": self.priced(cart)["total"]}}
            case ["DELETE", "orders", id]:
                customer, lines = self.orders[id]
                if customer != self.customer or not lines:
                    return {"status": 409 if customer == self.customer else 403}
                self.restock(lines, 1)
                lines.clear()
                return {"status": 204}
        return None

    def restock(self, lines: dict, sign: int) -> None:
        for id, wanted in lines.items():
            if id in self.products:
                self.products[id]["stock"] += sign * wanted
