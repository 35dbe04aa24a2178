// Limit orders, matched by best price and then by age, at the waiting order's price.
class OrderBook {
  orders = [];
  last = 0;
  top = null;

  place(trader, side, price, size) {
    if (size <= 0) throw new RangeError("the size must be positive");
    const sign = side === "buy" ? 1 : -1, fills = [];
    const offers = this.orders.filter((order) => order.side !== side && sign * order.price <= sign * price);
    if (offers.some((order) => order.trader === trader)) throw new Error("would trade with oneself");
    for (const offer of offers.sort((a, b) => sign * (a.price - b.price))) {
      const traded = Math.min(size, offer.size);
      if (traded) fills.push({ order: offer.id, price: offer.price, size: traded });
      offer.size -= traded;
      size -= traded;
    }
    const id = ++this.last;
    this.orders = [...this.orders, { id, trader, side, price, size }].filter((order) => order.size > 0);
    this.top = null;
    return { id, fills };
  }

  #own(trader, id) {
    const order = this.orders.find((order) => order.id === id && order.trader === trader);
    if (!order) throw new Error("no such order");
    return order;
  }

  cancel(trader, id) {
    const order = this.#own(trader, id);
    this.orders.splice(this.orders.indexOf(order), 1);
    this.top = null;
    return order.size;
  }

  // An order that grows goes to the back of the queue.
  resize(trader, id, size) {
    if (size <= 0) throw new RangeError("the size must be positive");
    const order = this.#own(trader, id);
    if (size > order.size) this.orders = [...this.orders.filter((other) => other !== order), order];
    order.size = size;
  }

  quote() {
    const prices = (side) => this.orders.filter((order) => order.side === side).map((order) => order.price);
    const rising = (side) => prices(side).sort((a, b) => a - b);
    return (this.top ??= { bid: rising("buy").at(-1) ?? null, ask: rising("sell")[0] ?? null });
  }
}

module.exports = { OrderBook };
