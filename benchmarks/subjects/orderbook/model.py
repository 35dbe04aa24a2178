class Model:
    def __init__(self) -> None:
        self.made, self.orders = 0, {}  # The oldest is first.

    def execute(self, step: dict) -> dict | None:
        given = step.get("input", [])
        if not all(type(value) is str or (type(value) is int and abs(value) < 10**9) for value in given):
            return None
        match step["method"], given:
            case "place", [str(trader), "buy" | "sell" as side, int(price), int(size)] if price > 0:
                return self.place(trader, side, price, size) if size > 0 else {"raises": "RangeError"}
            case "cancel", [str(trader), str(id)]:
                return (
                    {"output": self.orders.pop(id)["size"]} if self.owns(trader, id) else {"raises": "Error"}
                )
            case "resize", [str(trader), str(id), int(size)] if size > 0:
                if not self.owns(trader, id):
                    return {"raises": "Error"}
                if size > self.orders[id]["size"]:
                    self.orders[id] = self.orders.pop(id)
                self.orders[id]["size"] = size
                return {}
            case "quote", []:
                bids, asks = (
                    [self.orders[id]["price"] for id in self.queue(side)] for side in ("buy", "sell")
                )
                return {"output": {"bid": max(bids, default=None), "ask": min(asks, default=None)}}
        return None

    def owns(self, trader: str, id: str) -> bool:
        return id in self.orders and self.orders[id]["trader"] == trader

    def queue(self, side: str) -> list:
        ids = [id for id, order in self.orders.items() if order["side"] == side]
        return sorted(ids, key=lambda id: self.orders[id]["price"], reverse=side == "buy")

    def place(self, trader: str, side: str, price: int, size: int) -> dict:
        if side == "buy":
            crossed = [id for id in self.queue("sell") if self.orders[id]["price"] <= price]
        else:
            crossed = [id for id in self.queue("buy") if self.orders[id]["price"] >= price]
        if any(self.owns(trader, id) for id in crossed):
            return {"raises": "Error"}
        fills = []
        while size and crossed:
            other = self.orders[id := crossed.pop(0)]
            traded = min(size, other["size"])
            fills.append({"order": id, "price": other["price"], "size": traded})
            size, other["size"] = size - traded, other["size"] - traded
            if not other["size"]:
                del self.orders[id]
        self.made += 1
        if size:
            self.orders[f"$order{self.made}"] = {"trader": trader, "side": side, "price": price, "size": size}
        return {"output": {"id": f"$order{self.made}", "fills": fills}}
