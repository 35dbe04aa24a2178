- {name: shipping is charged at exactly the threshold, old: sum >= FREE_FROM, new: sum > FREE_FROM}
- {name: logging in again empties the cart, old: "if (!carts.has(body.name)) ", new: ""}
- {name: a deleted product leaves only the first cart, old: "of carts.values()) cart.delete(Number(id));", new: "of carts.values()) if (cart.delete(Number(id))) break;"}
- {name: anyone can cancel an order, old: "need(order.name === name, 403);", new: ""}
- {name: an order can be cancelled twice, old: "order.open = false;", new: ""}
- {name: cancelling fails on a deleted product, old: "if (products.has(line.product)) ", new: ""}
- name: a refused order takes the stock of its first lines
  old: "need(product(id).stock >= count, 409);\n    for (const [id, count] of cart) product(id).stock -= count;"
  new: "{ need(product(id).stock >= count, 409); product(id).stock -= count; }"
- name: a refused list adds its first lines
  old: "product(line.product);\n    for (const line of body.lines) cart.set(line.product,"
  new: "cart.set(product(line.product).id,"
