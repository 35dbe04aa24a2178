- {name: equal prices do not trade, old: "order.price <= sign", new: "order.price < sign"}
- {name: a sale takes the lowest bid first, old: "sign * (a.price - b.price)", new: a.price - b.price}
- {name: the quote is stale after a cancel, old: "1);\n    this.top = null;", new: "1);"}
- {name: prices are sorted as text, old: "sort((a, b) => a - b)", new: sort()}
- {name: an order that grows keeps its place, old: "if (size > order.size)", new: "if (false)"}
- {name: an order that shrinks loses its place, old: "size > order.size", new: "size !== order.size"}
- {name: only the oldest crossed order is checked for a self-trade, old: "offers.some((order) => order.trader === trader)", new: "offers[0]?.trader === trader"}
- name: anyone can resize an order
  old: "this.#own(trader, id);\n    if (size"
  new: "this.#own(this.orders.find((order) => order.id === id)?.trader, id);\n    if (size"
